"""Operational logs, as JSON Lines on standard error. They are never the audit trail."""

import logging
import sys

import structlog

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


def configure() -> None:
    stamps: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", utc=True, key="at"),
        structlog.processors.format_exc_info,  # a plain traceback: local variables may hold a seed
    ]
    render = structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*stamps, render],
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    # Libraries speak only when something is wrong. Below that, httpx would name each webhook's secret URL.
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=stamps))
    handler.addFilter(_is_news)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def _is_news(record: logging.LogRecord) -> bool:
    """Leaving a response unfinished is how a feed drops a slow reader, and that is logged already."""
    return "without completing response" not in str(record.msg)
