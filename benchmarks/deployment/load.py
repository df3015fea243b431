"""Time a crowd that rates at a human pace, one rating every 5 s on average.

python -m benchmarks.deployment.load postgresql --raters 500
python -m benchmarks.deployment.load sqlite --raters 100 --importing JOKES
"""

import argparse
import os
import sys
import time

import numpy as np

from benchmarks.deployment.crowd import Crowd
from benchmarks.deployment.sites import DATABASES, made_up_jokes, new_site
from tests.processes import wait_until

RATING_SECONDS = 50  # long enough for everyone to ask for more cards


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=DATABASES)
    parser.add_argument("--raters", type=int, required=True)
    parser.add_argument("--arriving", type=int, default=20, metavar="SECONDS")
    parser.add_argument("--importing", metavar="JOKES", help="rate for as long as this is imported")
    options = parser.parse_args()

    with new_site(options.database) as site:
        crowd = Crowd(site, site.open_study(made_up_jokes(60), places=options.raters), pace=5)
        site.serve()
        print(f"Load average beforehand: {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")
        with crowd.rating(options.raters, arriving_over=options.arriving):
            time.sleep(options.arriving)
            if options.importing:
                earlier, began = len(crowd.rating_seconds), time.monotonic()
                importer = site.start("import_jokes", "large", options.importing)
                wait_until(lambda: importer.poll() is not None, seconds=900)
                assert importer.returncode == 0, "the import failed"
                del crowd.rating_seconds[:earlier]
                [(jokes,)] = site.query("SELECT count(*) FROM evaluation_joke")
                print(f"{jokes:,} jokes stored, in {time.monotonic() - began:.0f} s")
            else:
                time.sleep(RATING_SECONDS)
        audit = crowd.audit()

    for name, seconds in (("ratings", crowd.rating_seconds), ("pages", crowd.page_seconds)):
        median, p99, most = np.percentile(seconds, [50, 99, 100]) * 1000
        print(
            f"{len(seconds):,} {name}: median {median:.0f} ms, p99 {p99:.0f} ms, most {most:.0f} ms"
        )
    print(f"errors: {len(crowd.failures)}, {audit}")
    sys.exit(bool(crowd.failures or audit["lost"] or audit["doubled"]))


if __name__ == "__main__":
    main()
