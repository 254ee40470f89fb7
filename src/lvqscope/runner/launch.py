"""Snakemake's command, with lvqscope's plugins registered. They are no packages that it could find."""

import gc
import sys
import threading

from lvqscope.runner.worker import OBJECTS_BETWEEN_COLLECTIONS


def _launch(arguments: list[str]) -> None:
    from snakemake.cli import main
    from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from lvqscope.runner import executor_plugin, logger_plugin

    ExecutorPluginRegistry().register_plugin("lvqscope", executor_plugin)
    LoggerPluginRegistry().register_plugin("lvqscope", logger_plugin)
    main(["--logger", "lvqscope", *arguments])


if __name__ == "__main__":
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # before the imports
    try:
        _launch(sys.argv[1:])
    finally:
        gc.freeze()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()  # the scheduler's, which would hold up the exit for a second
