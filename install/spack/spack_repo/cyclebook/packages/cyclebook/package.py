# mypy: allow-subclassing-any
from pathlib import Path
from typing import List

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.makefile import MakefilePackage


class Cyclebook(MakefilePackage):
    """Shows where every cycle of every thread went, and what to change."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")
    version("main", branch="main")

    variant("collect", default=True, description="Build pa-collect and libparegion")
    variant("report", default=True, description="Build pa-report")
    variant("fortran", default=True, when="+collect", description="Build the Fortran modules")
    variant("mpi", default=False, when="+collect", description="Time the waits of this MPI")
    conflicts("~collect ~report", msg="there would be nothing to build")
    conflicts("+collect", when="platform=darwin", msg="pa-collect needs Linux")

    depends_on("c", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("pkgconfig", type="build")
    depends_on("iconv")
    depends_on("libcsv")
    depends_on("libyaml")
    depends_on("zlib-api")

    depends_on("hwloc@2:", when="+collect")
    depends_on("elfutils", when="+collect")
    depends_on("libiberty", when="+collect")
    depends_on("libpfm4", when="+collect")
    depends_on("zydis@4", when="+collect target=x86_64:")
    depends_on("mpi", when="+mpi")

    depends_on("cairo+pdf+png+svg", when="+report")
    depends_on("pango", when="+report")
    depends_on("jansson", when="+report")
    depends_on("libxlsxwriter", when="+report")
    depends_on("minizip", when="+report")
    depends_on("icu4c", when="+report")

    @property
    def build_targets(self) -> List[str]:
        has = self.spec.satisfies
        parts = [part for part in ("collect", "report") if has(f"+{part}")]
        return [
            "PARTS=" + " ".join(parts),
            # Spack's Zydis is a static library, which does not bring Zycore with it.
            "ZYDIS_LIBS=-lZydis -lZycore",
            f"MPICC={self.spec['mpi'].mpicc}" if has("+mpi") else "MPI_NAMES=",
            *([] if has("+fortran") else ["FORTRAN_MODULES="]),
        ]

    @property
    def install_targets(self) -> List[str]:
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]
