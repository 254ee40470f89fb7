"""Snakemake's command, with lvqscope's plugins registered. They are no packages that it could find."""

import sys

from snakemake.cli import main
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

from lvqscope.runner import logger_plugin

if __name__ == "__main__":
    LoggerPluginRegistry().register_plugin("lvqscope", logger_plugin)
    main(["--logger", "lvqscope", *sys.argv[1:]])
