"""What each release left behind, in a folder with its version's name. Every later version must honour all.

`make freeze` writes the folder of the version in pyproject.toml. 1.0.0's keys are beside it.
Never change that of a released one.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(dump.parent for dump in FOLDER.glob("*/backup.dump"))
