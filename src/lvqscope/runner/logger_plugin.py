"""A logger plugin for Snakemake, which passes on the records that progress is made from."""

from logging import LogRecord
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from lvqscope.runner.events import send_event


class LogHandler(LogHandlerBase):
    writes_to_stream = False  # so that Snakemake's own handler still writes the full log
    writes_to_file = False
    has_filter = True  # and it lets all through, so that `--quiet` hides no event
    has_formatter = True
    needs_rulegraph = True

    def emit(self, record: LogRecord) -> None:
        facts = vars(record)
        match facts.get("event"):
            case LogEvent.WORKFLOW_STARTED if not self.common_settings.dryrun:
                send_event("executing")
            case LogEvent.RULEGRAPH:
                send_event("rules", names=[node["rule"] for node in facts["rulegraph"]["nodes"]])
            case LogEvent.RUN_INFO:
                send_event("planned", jobs=facts["stats"]["total"])
            case LogEvent.JOB_INFO:
                dataset = facts["wildcards"].get("dataset", "")
                send_event("started", job=facts["jobid"], rule=facts["rule_name"], dataset=dataset)
            case LogEvent.JOB_FINISHED:
                send_event("finished", job=facts["job_id"])
            case LogEvent.JOB_ERROR:
                log = str(Path(facts["log"][0]).absolute()) if facts["log"] else ""
                send_event("failed", job=facts["jobid"], log=log, message=facts["rule_msg"] or "")
            case LogEvent.ERROR:
                send_event("error", message=record.getMessage())
            case None if "results" in facts:
                send_event("results", folder=facts["results"])
