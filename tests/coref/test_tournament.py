import re
from pathlib import Path

import numpy as np
import pytest

from crfcoref.coref.candidates import Candidates
from crfcoref.coref.pronouns.matches import OUTCOMES, Judge, Matches, side_outputs
from crfcoref.coref.pronouns.tournament import Entrants, outcomes, play
from crfcoref.crf.decoding import softmax
from crfcoref.document import Document
from crfcoref.pipeline import Options

# "The plans were what the council showed to residents in May.
# If the council keeps to them, it will save money."
MENTIONS = ["The plans", "the council", "residents", "May", "the council again", "them", "it"]
ENTITIES = np.array([0, 1, 2, 3, 1, 0, 1])
THEM, IT = 5, 6


def field(*pronouns):
    pairs = [(pronoun, earlier) for pronoun in pronouns for earlier in range(pronoun)]
    return Candidates(*np.array(pairs).T)


def truthful(candidates, merit=None):
    merit = ENTITIES[candidates.anaphors] == ENTITIES[candidates.antecedents] if merit is None else merit
    return lambda earlier, later: np.eye(3)[outcomes(candidates, earlier, later, np.array(merit))]


def played(candidates, judge):
    winners, rounds = Entrants(candidates, np.arange(len(candidates))).knock_out(judge)
    names = [*(MENTIONS[at] for at in candidates.antecedents), "nobody"]
    matches = [
        (names[earlier], names[later], OUTCOMES[odds.argmax()])
        for one in rounds
        for earlier, later, odds in zip(*one, strict=True)
    ]
    return [names[at] for at in winners], matches


def test_the_first_antecedent_wins_every_match():
    candidates = field(THEM)
    assert played(candidates, truthful(candidates)) == (
        ["The plans"],
        [("The plans", rival, "10") for rival in MENTIONS[1:THEM]],
    )


def test_of_two_antecedents_the_nearer_wins():
    candidates = field(IT)
    assert played(candidates, truthful(candidates)) == (
        ["the council again"],
        [
            ("The plans", "the council", "01"),
            ("the council", "residents", "10"),
            ("the council", "May", "10"),
            ("the council", "the council again", "01"),
            ("the council again", "them", "10"),
        ],
    )


def test_pronouns_that_play_together_get_what_they_get_alone():
    candidates = field(THEM, IT)
    assert played(candidates, truthful(candidates))[0] == ["The plans", "the council again"]


def test_an_antecedent_of_more_merit_beats_a_nearer_one():
    candidates = field(IT)
    assert played(candidates, truthful(candidates, [0, 2, 0, 0, 1, 0]))[0] == ["the council"]


def test_an_antecedent_before_the_pronoun_beats_one_after_it():
    candidates = Candidates(np.array([2, 2]), np.array([1, 4]))
    assert played(candidates, truthful(candidates, [1, 1]))[0] == ["the council"]


def test_after_00_the_next_two_meet_and_a_lone_one_meets_the_placeholder():
    candidates = field(THEM)
    assert played(candidates, truthful(candidates, [0, 0, 0, 0, 1])) == (
        ["the council again"],
        [
            ("The plans", "the council", "00"),
            ("residents", "May", "00"),
            ("nobody", "the council again", "01"),
        ],
    )


def test_00_can_leave_a_pronoun_unresolved():
    candidates = field(THEM)
    assert played(candidates, truthful(candidates, [0] * 5))[0] == []


def test_a_refused_winner_leaves_and_the_rest_play_again():
    candidates = field(IT)
    final = play(
        Entrants(candidates, np.arange(6)), truthful(candidates), lambda links: links.antecedents == 4
    )
    assert candidates.antecedents[final.winners].tolist() == [1]
    assert 4 not in final.entrants.rows


def test_the_judge_s_shortcut_gives_the_scores_of_the_whole_table(tagger):
    documents = [Document("Ines lent the van to the choir, and it drove it to the hall before they sold it.")]
    pipeline, crf = tagger.pipeline, tagger.model["tournament"]
    pairs = pipeline.resolution(documents, pipeline.parse(documents, Options()), Options()).finalists
    earlier, later = Entrants(pairs.candidates, np.arange(pairs.size)).pairings()
    earlier, later = earlier[earlier >= 0], later[earlier >= 0]
    sides = crf.scores(Matches(pairs, earlier, later)) @ side_outputs(crf)
    scores = np.stack([sides[::2, 0], sides[1::2, 1], np.zeros(len(later))], 1)
    assert len(later) > 2
    assert Judge(crf, pairs)(earlier, later) == pytest.approx(softmax(scores), abs=1e-4)


@pytest.mark.parametrize(
    "file",
    sorted(Path(__file__).parents[2].glob("templates/*/tournament.tpl")),
    ids=lambda file: file.parent.name,
)
def test_no_match_reads_the_shortlist_s_verdict(file):
    verdicts = "standing|first_pass|direct|directness|run_vote|place|borrowed|chain_weight|chain_animacy"
    assert not re.search(rf",({verdicts})\]", file.read_text("utf-8"))
