"""A methods paragraph, written from what happened rather than from what was planned."""

from statistics import median

from evaluation.protocol.designs import Design
from evaluation.reports.phrases import counted, decimal, listed, tagged
from evaluation.reports.record import StudyFacts
from evaluation.reports.report import Report

CROSSED = (
    "both raters and set-ups as random samples (HumorLab's extension of the quasi-F test to "
    "incomplete designs)"
)


def methods_paragraph(report: Report) -> str:
    study = report.study
    if study:
        sentences = [draw(report, study), procedure(report, study), participation(report, study)]
    else:
        sentences = [
            f"{counted(report.raters, 'rater')} gave {counted(report.ratings, 'rating')} of "
            f"{counted(len(report.systems), 'system')} on {counted(report.setups, 'set-up')}, "
            f"scoring {listed(report.criteria)} from {report.scale}."
        ]
    sentences += [tests(report), agreement(report)]
    return tagged(" ".join(filter(None, sentences)), report.marks)


def draw(report: Report, study: StudyFacts) -> str:
    screening = study.screening
    removed = [f"{cause.description}, {n:,}" for cause, n in screening.removed.items() if n]
    pool = f"the {counted(screening.candidates, 'test joke')} of the corpus {study.corpus}"
    if removed:
        pool = f"{screening.left:,} of {pool} (left out, by cause: {'; '.join(removed)})"
    return (
        f"We compared {counted(len(report.systems), 'system')} ({listed(report.systems)}) on "
        f"{counted(study.setups, 'set-up')}, drawn at random from {pool}."
    )


def procedure(report: Report, study: StudyFacts) -> str:
    if study.design is Design.ONCE:
        design = "Each rater was given every set-up once, with the systems spread evenly over them"
    else:
        design = (
            f"Each rater was given all {study.setups * len(report.systems):,} items, in batches "
            "that held every set-up once"
        )
    sentences = [
        f"{design}, in a shuffled order of their own.",
        f"Jokes were shown one at a time, without the system's name and with uniform spacing and "
        f"quotes{', all in lower case' if study.case_folded else ''}, and were scored from "
        f"{report.scale} on {listed(report.criteria)}.",
    ]
    extras = [(study.practice, "practice item"), (study.checks, "attention check")]
    if given := [counted(number, noun) for number, noun in extras if number]:
        sentences.append(f"Raters also had {listed(given)}, which the results leave out.")
    if empty := sum(system.empty for system in study.audit.systems):
        sentences.append(f"Empty outputs ({empty:,}) were shown as empty, and kept.")
    return " ".join(sentences)


def participation(report: Report, study: StudyFacts) -> str:
    who = "simulated rater" if report.simulated else "rater"
    kept = [rater for rater in study.raters if not rater.exclusion and rater.name in report.habits]
    sentences = [
        f"The results rest on {counted(report.ratings, 'rating')} by {counted(report.raters, who)}"
        + (" so far." if report.interim else ".")
    ]
    if unfinished := sum(rater.done < rater.total for rater in kept):
        sentences.append(f"Of these raters, {unfinished:,} had not finished; their ratings count.")
    if skipped := sum(flags.skipped for flags in report.flags.values()):
        sentences.append(f"Of these ratings, {skipped:,} skipped a joke as offensive, unscored.")
    paces = [report.habits[rater.name].median_seconds for rater in kept]
    if timed := [seconds for seconds in paces if seconds is not None]:
        sentences.append(f"The median rater took {median(timed):.1f} seconds an item.")
    if answered := sum(rater.checks_answered for rater in kept):
        passed = sum(rater.checks_passed for rater in kept)
        sentences.append(f"They passed {passed:,} of {counted(answered, 'attention check')}.")
    if withdrawn := sum(rater.status == "withdrawn" for rater in study.raters):
        sentences.append(f"{counted(withdrawn, 'rater')} withdrew, and their ratings were deleted.")
    return " ".join([*sentences, exclusions(study)])


def exclusions(study: StudyFacts) -> str:
    reasons = [rater.exclusion.rstrip(".") for rater in study.raters if rater.exclusion]
    if not reasons:
        return "No rater was excluded."
    return f"We excluded {counted(len(reasons), 'rater')} ({'; '.join(dict.fromkeys(reasons))})."


def tests(report: Report) -> str:
    tested = [p for result in report.criteria.values() for p in result.pairs if p.p is not None]
    if not tested:
        return "No difference could be tested."
    general = not all(pair.these_raters_only for pair in tested)
    sentences = [
        "Differences were tested with a t-test whose variance treats "
        f"{CROSSED if general else 'only set-ups as a random sample'}, with Holm's correction over "
        "the pairs of each criterion."
    ]
    if report.comparison:
        a, b = report.comparison
        sentences.append(
            f"The main comparison, {a} against {b}, "
            f"{'was named in advance, and ' if report.study else ''}is reported uncorrected."
        )
    if any(pair.these_raters_only for pair in tested):
        sentences.append("Where a system had one rater, results hold for these raters only.")
    return " ".join(sentences)


def agreement(report: Report) -> str:
    alphas = [
        f"{decimal(result.alpha)} for {name}"
        for name, result in report.criteria.items()
        if result.alpha is not None
    ]
    return f"Krippendorff's ordinal alpha was {listed(alphas)}." if alphas else ""
