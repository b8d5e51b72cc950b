# The frozen app, for Linux, Windows and macOS. packaging/build.py prepares build/staged and runs this.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
STAGED = ROOT / "build" / "staged"
sys.path[:0] = [str(ROOT), SPECPATH]

from engine import __version__
from launch import OLDEST_MACOS
from notices import without_notice
from see_gui.shell.licences import libraries

# Libraries import these only for plotting, testing, documenting or going online, none of which the app asks of them.
UNUSED = """
    matplotlib PIL contourpy cycler fontTools kiwisolver pyparsing cma tkinter IPython pytest _pytest hypothesis
    mypy pygments rich odf setuptools pkg_resources readline sqlite3 curses numba.tests numba.cuda pyqtgraph.opengl
    pyqtgraph.examples PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtTest PySide6.QtDesigner
    ssl _ssl _uuid compression.zstd _zstd
""".split()
UNUSED_FILES = re.compile(
    r"Qt/(translations|qml)/|PySide6/translations/"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls|wayland-graphics-integration-server)/"
    r"|platformthemes/libqgtk3|virtualkeyboard|platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc)"
    r"|imageformats/(lib)?q(?!svg)|Qt6?(Qml|Quick|Network|Pdf|EglF)|opengl32sw"
    r"|sklearn/datasets/(data|descr|images)/|numba/np/ufunc/tbbpool|_fast_matrix_market/_fmm_core"
    r"|-info/(sboms/|direct_url)"  # the second would give away the folder that the app was built in
    r"|^(ucrtbase|api-ms-win-.*|icu.*)\.dll"  # parts of Windows 10
)
# On Linux the desktop's own X, font and GL libraries are used: copies would clash with its drivers. Those that
# Python needs, and the small X helpers that desktops often lack, come along.
KEPT_SYSTEM_LIBRARIES = """
    libpython* libgomp* libffi* libcrypto* libbz2* liblzma* libexpat* libxcb-cursor* libxcb-icccm*
    libxcb-image* libxcb-keysyms* libxcb-render-util* libxcb-util*
""".split()

# PyInstaller follows import statements, but not these.
LAZY = [
    name
    for package in ("engine", "see_gui")
    for source in (ROOT / package).rglob("*.py")
    for name in re.findall(r'lazy_import\(\s*"([\w.]+)"', source.read_text(encoding="utf-8"))
]

shipped = [name for name in libraries() if name.lower() not in {"pillow", *map(str.lower, UNUSED)}]
analysis = Analysis(
    [str(ROOT / "main.py")],
    pathex=[str(ROOT)],
    binaries=collect_dynamic_libs("xgboost") + collect_dynamic_libs("lightgbm"),
    datas=[
        *collect_data_files("resources"),
        *collect_data_files("engine.vocabulary"),
        *collect_data_files("chardet", includes=["models/*.bin"]),
        (str(ROOT / "docs"), "resources/docs"),
        (str(STAGED / "precompiled"), "resources/precompiled"),
        *collect_data_files("xgboost", includes=["VERSION"]),
        # moocore reads its own version from these, and the About box reads the licences.
        *(entry for name in ("precedent", *shipped) for entry in copy_metadata(name)),
    ],
    hiddenimports=LAZY + collect_submodules("engine") + collect_submodules("chardet.pipeline") + collect_submodules("pymoo.functions") + ["_cffi_backend", "numba._devicearray"],
    excludes=UNUSED,
    runtime_hooks=[str(ROOT / "packaging" / "frozen_start.py")],
    module_collection_mode={"engine": "pyz+py"},  # numba needs the source of what it compiles
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(KEPT_SYSTEM_LIBRARIES)

binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)
if missing := without_notice([*analysis.scripts, *analysis.pure, *binaries, *datas]):
    sys.exit("\n  ".join(["Leave these out, or give them a notice in resources/licences/notices.toml:", *missing]))

archive = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else str(STAGED / "precedent.png")
names = {"linux": ["precedent"], "win32": ["Precedent", "precedent-cli"]}.get(sys.platform, ["Precedent"])
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=name != "Precedent", icon=icon, upx=False)
    for name in names
]
folder = COLLECT(*programs, binaries, datas, name="precedent", upx=False)
if sys.platform == "darwin":
    from PyInstaller.utils.osx import macosx_version_min

    # Homebrew's OpenMP is built for the release that it is installed on, which may be later than Qt's.
    oldest = max([OLDEST_MACOS, *(macosx_version_min(source) for name, source, kind in binaries if kind == "BINARY" and "libomp" in name)])
    project_type = "app.precedent.project"
    BUNDLE(
        folder,
        name="Precedent.app",
        icon=icon,
        version=__version__,
        bundle_identifier="app.precedent",
        info_plist={
            "LSMinimumSystemVersion": ".".join(map(str, oldest)),
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Precedent project", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [project_type]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project_type,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["precedent"]},
                }
            ],
        },
    )
