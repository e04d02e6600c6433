import playout

SMALL = {"games": 120, "training": 64, "seed": 3, "workers": 0}


def small_study(game="gops:cards=4", vary=None, **options):
    return playout.balance(game, vary, **SMALL | options)


def figures(study, bot, measure):
    """By what they are of, in a study of one variant."""
    rows = (row for row in study.table() if (row["bot"], row["measure"]) == (bot, measure))
    return {row["of"] or row["number"]: row["value"] for row in rows}


def found(study):
    return [(one.kind, one.subject) for one in study.findings]
