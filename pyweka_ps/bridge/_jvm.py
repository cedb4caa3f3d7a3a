"""Starting or joining the JVM, and waiting for work in it."""

import importlib.util
import logging
import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jpype

from .._errors import HeapError, InputError, SetupError, warn
from .._java import JDK_ADVICE, java_home, jvm_library
from ._compiler import COMPILER_OPTIONS

CORE_JAR = Path(__file__).with_name("core.jar")
_HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/enabled")
_YOUNG_MEGABYTES = 256  # Left alone, it grows to a third of the heap and keeps touching new memory.
_POLL_MILLISECONDS = 100
_CANCEL_MILLISECONDS = 1000

_lock = threading.Lock()
_ready = False
_forked = False
_ctrl_c_restored = False
_native_logger: "jpype.JObject | None" = None


def _note_fork() -> None:
    global _forked, _lock
    _forked = bool(jpype.isJVMStarted())
    _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)


def java_class(name: str) -> jpype.JClass:
    if _forked:
        raise SetupError(
            "This process was forked after Java started, and Java does not survive a fork. Start "
            'workers with multiprocessing.get_context("spawn"), or use joblib or threads.'
        )
    with _lock:
        if not _ready:
            _connect()
    if not jpype.isJVMStarted():
        raise SetupError("The JVM was stopped and cannot start again. Restart Python.")
    _restore_ctrl_c()
    return jpype.JClass(name)


def core_class(name: str) -> jpype.JClass:
    return java_class(f"pywekaps.core.{name}")


def run(job: jpype.JObject) -> jpype.JObject:
    """Run a Job to its end. Ctrl-C cancels it."""
    try:
        job.start()
        while not job.finishedWithin(_POLL_MILLISECONDS):
            pass
    except BaseException:
        job.cancel()
        job.finishedWithin(_CANCEL_MILLISECONDS)
        raise
    with explained():
        return job.result()


@contextmanager
def explained() -> Iterator[None]:
    """Raise the Python error for a Java one."""
    try:
        yield
    except jpype.JException as fault:
        raise _explain(fault) from None


def _explain(fault: jpype.JException) -> Exception:
    if isinstance(fault, java_class("java.lang.OutOfMemoryError")):
        megabytes = java_class("java.lang.Runtime").getRuntime().maxMemory() >> 20
        return HeapError(
            f"Java ran out of memory with a heap of {megabytes} MB. Before starting, set "
            f"PYWEKA_PS_HEAP={megabytes // 512 + 1}g or more (or max_heap_size, if you start the "
            "JVM yourself). A higher p also needs less."
        )
    if isinstance(fault, core_class("runtime.UserError")):
        return InputError(str(fault.getMessage()))
    return InputError(f"Weka stopped with {fault.getClass().getSimpleName()}: {fault.getMessage()}")


def weka_version() -> str:
    return str(java_class("weka.core.Version").VERSION)


def fast_smo_jar() -> str:
    """Find the jar that holds ``weka.classifiers.functions.FastSMO``.

    Returns
    -------
    str
        Its path, for a Java class path or for python-weka-wrapper3's ``jvm.start``.
    """
    return str(CORE_JAR)


def weka_jars() -> list[Path]:
    spec = importlib.util.find_spec("weka")
    if spec is None or spec.origin is None:
        raise SetupError("python-weka-wrapper3 is missing. Install pyweka_ps again with pip.")
    jars = (Path(spec.origin).parent / "lib").glob("*.jar")
    return sorted(jar for jar in jars if not jar.stem.endswith("-src"))


def _connect() -> None:
    global _ready, _native_logger
    if not CORE_JAR.exists():
        raise SetupError(f"{CORE_JAR} is not built. Run `pip install -e .` in the checkout.")
    jars = [str(jar) for jar in (*weka_jars(), CORE_JAR)]
    if jpype.isJVMStarted():
        for jar in jars:
            jpype.addClassPath(jar)
        fast_smo = jpype.JClass("weka.classifiers.functions.FastSMO")
        jpype.JClass("pywekaps.core.runtime.WekaPackages").introduce(fast_smo)
    else:
        _start(jars)
    # Java forgets a logger's level unless someone holds the logger.
    _native_logger = jpype.JClass("java.util.logging.Logger").getLogger("com.github.fommil")
    _native_logger.setLevel(jpype.JClass("java.util.logging.Level").OFF)
    _tell_wrapper_started()
    _ready = True


def _start(jars: list[str]) -> None:
    options, home = _options(), java_home(warn)
    try:
        if home is None:
            raise OSError
        jpype.startJVM(
            *options,
            jvmpath=str(jvm_library(home)),
            classpath=[*jars, *filter(None, jpype.getClassPath().split(os.pathsep))],
            convertStrings=True,  # python-weka-wrapper3 relies on it.
            ignoreUnrecognized=True,
            interrupt=False,
        )
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError, RuntimeError):
        raise SetupError(f"No usable Java was found. {JDK_ADVICE}") from None
    if threading.current_thread() is not threading.main_thread():
        thread = jpype.JClass("java.lang.Thread")
        thread.detach()
        thread.attachAsDaemon()


def _options() -> list[str]:
    options = [
        "-Djava.awt.headless=true",
        "-Xrs",  # Signals stay Python's.
        "-XX:-UsePerfData",  # No file to leave behind when killed.
        "-XX:MaxRAMPercentage=50",
        "--enable-native-access=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",  # Weka's package loader needs it.
        *COMPILER_OPTIONS,
    ]
    heap = heap_megabytes()
    own_options = os.environ.get("JAVA_TOOL_OPTIONS", "") + os.environ.get("_JAVA_OPTIONS", "")
    if "GC" not in own_options:  # Two collectors would stop the JVM.
        options.append("-XX:+UseParallelGC")
        if "-Xm" not in own_options and (heap is None or heap >= 3 * _YOUNG_MEGABYTES):
            options.append(f"-XX:MaxNewSize={_YOUNG_MEGABYTES}m")
    if _HUGE_PAGES.exists() and "[never]" not in _HUGE_PAGES.read_text():
        options.append("-XX:+UseTransparentHugePages")  # Dot products are read all over the heap.
    if heap:
        options.append(f"-Xmx{heap}m")
    return options


def heap_megabytes() -> int | None:
    """The size in PYWEKA_PS_HEAP. A bad size would kill the process, so it is checked."""
    text = os.environ.get("PYWEKA_PS_HEAP", "").strip()
    if not text:
        return None
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mg])b?", text.lower())
    megabytes = round(float(size[1]) * (1024 if size[2] == "g" else 1)) if size else 0
    if not 32 <= megabytes <= 4 << 20:
        raise SetupError(
            f"PYWEKA_PS_HEAP is '{text}'. Give a size from 32m to 4096g with its unit, such as 4g."
        )
    return megabytes


def _tell_wrapper_started() -> None:
    """Turn a later weka.core.jvm.start() into a no-op."""
    # Its import calls logging.basicConfig(), which does nothing while the root has a handler.
    guard = logging.NullHandler()
    logging.root.addHandler(guard)
    try:
        import weka.core.jvm as wrapper
    finally:
        logging.root.removeHandler(guard)
    wrapper.started = True


def _restore_ctrl_c() -> None:
    global _ctrl_c_restored
    if not _ctrl_c_restored and threading.current_thread() is threading.main_thread():
        if (handler := signal.getsignal(signal.SIGINT)) is not None:
            signal.signal(signal.SIGINT, handler)
        _ctrl_c_restored = True
