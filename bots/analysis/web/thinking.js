// An agent's decision in one phase, from its trace.

import { aside, capitalised, card, fixed, html, orders, percent, signed, table, tag } from "dom";
import { dot, legend, line, lines, plot } from "plots";
import { effectTag } from "press";
import { link, toMessages } from "route";

const [ACCENT, SECOND, GOOD, BAD] = ["#1f62a8", "#c77700", "#1b7436", "#b3261e"];

export function thinking(thought, phase, power, cast) {
  return [
    html("h2", { id: "thinking" }, `What ${cast.name(power)} thought in ${phase.name}`),
    html(
      "div",
      { class: "grid" },
      html(
        "div",
        { class: "stack" },
        beliefs(thought, cast),
        wants(thought, phase, power, cast),
        logic(thought, cast),
        search(thought),
      ),
      html(
        "div",
        { class: "stack" },
        plans(thought, phase.legal[power]),
        offers(phase, power, cast),
      ),
    ),
  ];
}

const words = (name) => capitalised(name.replaceAll("_", " "));

function beliefs({ beliefs, threats }, cast) {
  const kinds = [...new Set(Object.values(beliefs).flatMap(Object.keys))];
  const attacks = (other) =>
    threats
      .filter(([power]) => power === other)
      .map(([, province, chance]) => `${province} ${percent(chance)}`)
      .join(", ");
  return card(
    "Beliefs",
    table(
      ["About", ...kinds.map(words), "<Will attack"],
      Object.entries(beliefs).map(([other, own]) => [
        cast.badge(other),
        ...kinds.map((kind) => fixed(own[kind])),
        attacks(other),
      ]),
    ),
    aside(
      "Trust is the chance that it keeps a deal; honour, its nearness to a faithful partner in its worst kind of deal; reliability, the chance that its word is true; and answers, that it replies at all. Demand is the gain, in centres, at which it signs half of the time.",
    ),
  );
}

function wants({ desires, intentions }, phase, power, cast) {
  const desire = ([name, weight]) => [
    cast.powers.includes(name) ? [cast.badge(name), "'s score"] : words(name),
    signed(weight),
  ];
  const lasting = Object.entries(intentions).map(([text, degree]) => [
    phase.deals.find((deal) => deal.text === text)?.english ?? text,
    signed(degree),
  ]);
  return card(
    "Desires and intentions",
    table(["Desire", "Weight"], Object.entries(desires).map(desire)),
    html("h3", {}, "It intended"),
    orders(phase.legal[power]),
    lasting.length > 0 && table(["Lasting deal", "Degree"], lasting),
  );
}

function logic({ logic }, cast) {
  const rows = Object.entries(logic)
    .sort()
    .map(([partner, each]) => [
      cast.badge(partner),
      each.worth_asking ? "worth asking" : each.may_sign ? "may sign" : tag("distrusted", "bad"),
      each.relationship,
      each.options,
      signed(each.goal),
      fixed(each.independence),
      each.commitments,
    ]);
  return (
    rows.length > 0 &&
    card(
      "LOGIC summary",
      table(
        [
          "Partner",
          "<Legitimacy",
          "<Relationship",
          "Options",
          "Goal",
          "Independence",
          "Commitments",
        ],
        rows,
      ),
      aside(
        "As it last stood. The goal is the gain that a deal must reach; independence is the satisfaction of having none.",
      ),
    )
  );
}

function plans({ plans, joint_plans }, played) {
  const best = plans[0]?.[0] ?? [];
  const isPlayed = (own) =>
    own.length === played.length && own.every((order) => played.includes(order));
  const row =
    (isJoint) =>
    ([own, utility, confidence]) => [
      orders(own, (order) => !best.includes(order)),
      isJoint ? tag("joint") : isPlayed(own) && tag("played", "good"),
      fixed(utility),
      percent(confidence),
    ];
  return (
    plans.length > 0 &&
    card(
      "Best plans",
      table(
        ["Orders", "", "Utility", "Confidence"],
        [...plans.map(row(false)), ...joint_plans.map(row(true))],
      ),
      aside(
        "As they last stood, within the deals that it had signed. Orders that differ from the best plan's are bold. A joint plan needs other powers' units.",
      ),
    )
  );
}

function search({ search }) {
  const curve = (name, column, colour, y) =>
    lines(
      name,
      [{ name, colour, points: search.map((each) => [each[0], each[column]]) }],
      { label: "Outcomes simulated", values: [0] },
      { label: name, ...y },
      170,
    );
  return (
    search.length > 0 &&
    card(
      "The search's convergence and diversity",
      curve("Best utility", 1, ACCENT, { least: 0.04 }),
      curve("Diversity", 2, SECOND, { values: [0, 1] }),
    )
  );
}

function offers(phase, power, cast) {
  const told = phase.press
    .map((press, index) => ({ ...press, ...press.grounds, number: index + 1 }))
    .filter((each) => each.from === power && each.grounds);
  const weighed = told.filter((each) => each.gain != null && each.aspiration != null);
  const rows = told.map((each) => [
    link({ ...toMessages(phase.name, [each.number]), power }, each.number),
    html("span", { class: "unbroken" }, effectTag(each), " ", cast.badges(each.to)),
    signed(each.gain),
    signed(each.aspiration),
    each.reason,
  ]);
  return (
    told.length > 0 &&
    card(
      "Aspiration against the offers",
      weighed.length > 0 && aspirations(weighed),
      table(["#", "<Decision", "Gain", "Aspiration", "<Why"], rows),
    )
  );
}

function aspirations(weighed) {
  const colours = { propose: ACCENT, accept: GOOD, reject: BAD };
  const step = Math.ceil(weighed.length / 20);
  const ticks = weighed
    .map((each, index) => [index + 1, each.number])
    .filter((_, index) => index % step === 0);
  const x = { label: "Message", values: [0.5, weighed.length + 0.5], ticks };
  const y = {
    label: "Gain, in centres",
    values: [0, ...weighed.flatMap((each) => [each.gain, each.aspiration])],
    least: 0.05,
  };
  const draw = (place) => [
    line(
      weighed.flatMap((each, i) => [0.5, 1.5].map((edge) => place([i + edge, each.aspiration]))),
      SECOND,
    ),
    weighed.map((each, i) =>
      dot(place([i + 1, each.gain]), 5, colours[each.act] ?? "grey", "white", each.english),
    ),
  ];
  const keys = { Aspiration: SECOND, "Its proposal": ACCENT, Accepted: GOOD, Refused: BAD };
  return [
    plot("Aspiration against the offers", x, y, 230, draw),
    legend(Object.entries(keys).map(([name, colour]) => ({ name, colour }))),
  ];
}
