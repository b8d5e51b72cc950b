"""What a column's name says about its role."""

from engine.tables.vocabulary import (
    COST_WORDS,
    EFFORT_WORDS,
    IDENTIFIER_WORDS,
    TIME_WORDS,
    mentions,
    names_identifier,
    word_set,
    words,
)

_HOURS = word_set("hours hour hrs hr h stunden heures horas ore uren minutes mins")
_ACTUAL = word_set(
    "actual actuals act real spent logged booked worked tracked used taken consumed final completedwork realised "
    "realized ist tatsachlich tatsachliche tatsachlicher reel reelle reels reelles consomme consommee 实际"
)
_FORECAST = word_set(
    "estimate estimates estimated est estimation planned plan budget budgeted target expected forecast initial "
    "quote quoted original baseline required requested predicted bid sold contracted scoped allocated agreed limit "
    "deadline schatzung geschatzt geschatzte geschatzter geplant geplante geplanter soll estime estimee estimes "
    "estimees prevu prevue prevus prevues estimado estimada estimadas"
)
_CAPACITY = word_set("experience exp expr available availability capacity age tenure seniority")
_RATE = word_set("per rate ratio % pct percent share")
_SIZE = word_set(
    "size fp fps afp ufp fs cfp ucp loc sloc kloc ksloc points point pts lines screens stories functionpoints "
    "groesse grosse umfang taille tamano 规模"
)
_AGAINST_PLAN = word_set(
    "overrun overruns overspend slippage delay delays variance deviation remaining ontime profit mre "
    "late overtime revenue invoiced billed"
)
# PET, PIT, PDR and SDR are the benchmarking trade's elapsed time, inactive time, delivery rate and speed.
_OUTCOMES = {
    "how long the project took": word_set(
        "duration elapsed dauer duree duracion leadtime cycletime pet pit inactive daysopen"
    ),
    "defects that were found": word_set("defect defects bugs faults incidents rework reopened"),
    "productivity, which is worked out from effort": word_set(
        "productivity pdr npdr sdr deliveryrate speedof efficiency"
    ),
    "how the project went against its plan": _AGAINST_PLAN,
}
_PHASES = word_set(
    "analysis planning specify specification design build coding development dev implementation implement "
    "testing test qa deployment management pm review documentation phase"
)
_THINGS = word_set(
    "project proj task ticket issue record case job row item serial story order work projekt projet"
)
_TITLES = word_set("name title nom nombre titel projectname 项目 项目名称 名称")
_ENDINGS = word_set(
    "end ended finish finished complete completed completion closed resolved delivered released"
)
_STATUS = word_set("status state resolution stage statut estado")


def is_forecast(name: str) -> bool:
    """A figure that the team put down beforehand."""
    return mentions(name, _FORECAST) and not mentions(
        name, _ACTUAL | _AGAINST_PLAN | {"error", "accuracy", "vs", "over"}
    )


def is_size(name: str) -> bool:
    return mentions(name, _SIZE) and not mentions(name, _RATE | _HOURS | EFFORT_WORDS | {"team"})


def is_amount(name: str) -> bool:
    counts = word_set("count number num size years people staff level rating score priority complexity")
    return mentions(name, _CAPACITY | _SIZE | TIME_WORDS | counts)


def is_own_estimate(name: str) -> bool:
    """A forecast of effort itself, and not of size, duration or anything else."""
    other = (
        set(words(name))
        - _FORECAST
        - TIME_WORDS
        - EFFORT_WORDS
        - _THINGS
        - {"first", "team", "our", "e", "person"}
    )
    return is_forecast(name) and not other


def effort_likeness(name: str) -> float:
    """How much a name sounds like the recorded effort; 0 if not at all."""
    if (
        mentions(name, _FORECAST | _CAPACITY | _RATE)
        or _outcome(name)
        or is_size(name)
        or names_identifier(name)
    ):
        return 0.0
    signs = [
        (EFFORT_WORDS, 4.0),
        (_HOURS, 3.0),
        (COST_WORDS, 1.6),
        (word_set("days"), 1.6),
        (TIME_WORDS, 0.5),
    ]
    score = max((weight for vocabulary, weight in signs if mentions(name, vocabulary)), default=0.0)
    score += 1.6 * mentions(name, _ACTUAL) + (1.0 if score else 0.5) * mentions(name, word_set("total"))
    known = (
        EFFORT_WORDS
        | TIME_WORDS
        | COST_WORDS
        | _ACTUAL
        | _THINGS
        | word_set("total person man staff in of completed j")
    )
    unexplained = any(word not in known for word in words(name))
    return max(score - 0.5 * unexplained, 0.0)


def _outcome(name: str) -> str | None:
    if set(words(name)) - _THINGS - TIME_WORDS == {"length"}:
        return next(iter(_OUTCOMES))
    return next((what for what, vocabulary in _OUTCOMES.items() if mentions(name, vocabulary)), None)


def hindsight(name: str, is_number: bool) -> str | None:
    """Why the name suggests something that is known only once the project is over."""
    if is_forecast(name) or mentions(name, _CAPACITY):
        return None
    if what := _outcome(name):
        return f"Its name suggests {what}."
    if (
        is_number
        and mentions(name, EFFORT_WORDS | _HOURS)
        and not mentions(name, word_set("week day hourly rate"))
    ):
        return "Its name suggests another measure of effort, or a part of it."
    if (
        is_number
        and mentions(name, COST_WORDS)
        and not mentions(name, word_set("hourly daily day rate centre center code type"))
    ):
        return "Its name suggests a cost, which follows from effort."
    if (
        is_number
        and set(words(name)) <= TIME_WORDS | _THINGS | {"calendar"}
        and mentions(name, TIME_WORDS - {"time"})
    ):
        return "Its name suggests how long the project took."
    if mentions(name, _ACTUAL) and not is_size(name) and not mentions(name, word_set("realtime")):
        return "Its name suggests a figure that was recorded afterwards."
    return None


def is_phase(name: str) -> bool:
    return (
        bool(words(name)) and set(words(name)) <= _PHASES | TIME_WORDS | {"and"} and mentions(name, _PHASES)
    )


def is_title(name: str) -> bool:
    parts = set(words(name))
    return bool(parts) and parts <= _THINGS | _TITLES | {"code"}


def is_identifier(name: str) -> bool:
    """Unlike "Screens number", "Task number" and "ID" leave no doubt."""
    return is_key(name) or (names_identifier(name) and set(words(name)) <= IDENTIFIER_WORDS | _THINGS)


def is_key(name: str) -> bool:
    return bool(words(name)) and words(name)[-1] in word_set("id key ref uuid guid code")


def is_year(name: str) -> bool:
    return any(word.endswith(("year", "jahr", "annee")) for word in words(name)) and not mentions(
        name, _CAPACITY
    )


def is_ending(name: str) -> bool:
    return mentions(name, _ENDINGS) and not is_forecast(name)


def is_completion(name: str) -> bool:
    """Such as "Completed?" or "% done"."""
    done = word_set("completed complete done finished progress")
    return mentions(name, done) and set(words(name)) <= done | word_set("is % pct percent")


def is_status(name: str) -> bool:
    return mentions(name, _STATUS)
