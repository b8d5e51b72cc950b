"""Heavy libraries load when they are first needed, under this lock.

Two threads that enter one package through different modules can each get half of it.
"""

import threading

IMPORT_LOCK = threading.RLock()
