from curve_stylize.style.examples import Style
from curve_stylize.style.learning.learners import LEARNERS, Learner


def test_every_declared_reading_has_a_learner():
    assert set(LEARNERS) == set(Style.declared()["reading"].choices)


def test_every_learner_answers_every_question():
    for learner in LEARNERS.values():
        for question in Learner.__annotations__:
            assert isinstance(getattr(learner, question), bool)
