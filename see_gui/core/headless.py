"""Qt for the commands that need no screen."""

import atexit
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qFormatLogMessage, qInstallMessageHandler

# Qt files these under no category, so its logging rules could only silence them together with real warnings.
_HARMLESS = (
    "This plugin does not support propagateSizeHints()",  # offscreen, no window manager needs a least size
    'Detected locale "C" with character encoding',  # which Qt then replaces with UTF-8 by itself
)


def _print_unless_harmless(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if not text.startswith(_HARMLESS):
        print(qFormatLogMessage(kind, context, text), file=sys.stderr)


def quiet_harmless_warnings() -> None:
    qInstallMessageHandler(_print_unless_harmless)
    atexit.register(qInstallMessageHandler, None)  # Qt outlives the interpreter
