"""One module for each `gbdi` command. They import late, so that `--help` is quick."""
