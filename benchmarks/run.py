"""Time wsddb beside its peers, and print the tables in docs/performance.md.

python benchmarks/run.py                 every section, in about 45 minutes
python benchmarks/run.py speed scale     some sections
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))  # for `training`
sys.path.append(str(Path(__file__).parent.parent / "tests"))  # for its throwaway server

import inputs
import sections
from bench import Bench
from postgres import Server

SECTIONS = {each.__name__: each for each in sections.ALL}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--nltk-data", type=Path, help="all of NLTK's data; fetched by default")
    parser.add_argument("--loaded", help="a loaded SQLite database with no runs, to copy from")
    parser.add_argument("--repeat", type=int, default=3, help="short jobs count their best of N")
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"no section {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder, Server() as server:
        data = inputs.nltk_data(options.nltk_data)
        inputs.write_inputs(data, Path(folder))
        bench = Bench(Path(folder), server, data, options.loaded, options.repeat)
        for name in options.sections or SECTIONS:
            print(f"\n## {name}\n", flush=True)
            SECTIONS[name](bench)


if __name__ == "__main__":
    main()
