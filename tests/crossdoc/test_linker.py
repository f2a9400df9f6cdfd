from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest

from crfcoref import Document, Linker
from crfcoref.errors import InputError

MUSIC = (
    "The conductor [{}|person] led the symphony orchestra through a Mahler concert. Critics praised the "
    "violins, the brass and the choir, and the audience in the hall asked for an encore after the finale."
)
MORE_MUSIC = (
    "At rehearsal, conductor [{}|person] asked the orchestra for softer brass and warmer violins. The "
    "symphony concert, with a choir in the Mahler finale, has sold out the hall, and critics are waiting."
)
FOOTBALL = (
    "Striker [{}|person] scored a penalty and a header as the league champions won the derby. Fans in the "
    "stadium cheered the goalkeeper, while the referee sent off a defender late in the second half."
)
MORE_FOOTBALL = (
    "An ankle injury keeps striker [{}|person] out of the derby, the league champions told fans. A defender "
    "will take any penalty, and the goalkeeper returns to the stadium for the second half of the season."
)


def test_context_separates_namesakes_and_places_a_bare_surname(linker, annotated, grouped):
    texts = [text.format("John Smith") for text in (MUSIC, FOOTBALL, MORE_MUSIC)]
    assert grouped(linker(annotated(*texts, MORE_FOOTBALL.format("Smith")))) == [
        "d1:John Smith d3:John Smith",
        "d2:John Smith d4:Smith",
    ]


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("Maria Kovalenko", "Dr. Kovalenko", "person"),
        ("Maria Kovalenko", "M. Kovalenko", "person"),
        ("Maria Kovalenko", "Maria Kovalenco", "person"),
        ("Northern Youth Music Trust", "NYMT", "organization"),
        ("Halvorsen Ltd.", "Halvorsen", "organization"),
        ("Bombay", "Mumbai", "place"),
        ("Estados Unidos", "EUA", "place"),
        ("浙江省", "浙江", "place"),
        ("悉尼", "雪梨", "place"),
        ("上海", "沪", "place"),
    ],
)
def test_variants_are_joined(linker, annotated, grouped, one, other, kind):
    texts = (text.replace("person", kind) for text in (MUSIC.format(one), MORE_MUSIC.format(other)))
    assert grouped(linker(annotated(*texts))) == [f"d1:{one} d2:{other}"]


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [("Ann Lee", "Tom Lee", "person"), ("Austria", "Australia", "place"), ("吉林省", "吉林市", "place")],
)
def test_like_names_of_other_things_stay_apart(linker, annotated, grouped, one, other, kind):
    texts = (text.replace("person", kind) for text in (MUSIC.format(one), MORE_MUSIC.format(other)))
    assert len(grouped(linker(annotated(*texts)))) == 2


def test_a_well_known_place_is_one_entity_in_any_context(linker, annotated, grouped):
    texts = (text.format("Canada").replace("person", "place") for text in (MUSIC, FOOTBALL))
    assert grouped(linker(annotated(*texts))) == ["d1:Canada d2:Canada"]


def test_the_baselines_go_by_name_alone_and_by_the_words_around_it(annotated, grouped):
    documents = annotated(MUSIC.format("Ann Lee"), FOOTBALL.format("Ann Lee"), MORE_MUSIC.format("Lee"))
    assert grouped(Linker(method="exact")(documents)) == ["d1:Ann Lee d2:Ann Lee", "d3:Lee"]
    documents = annotated(MUSIC.format("Ann Lee"), FOOTBALL.format("Ann Lee"), MUSIC.format("Lee"))
    assert grouped(Linker(method="tfidf", threshold=0.5)(documents)) == ["d1:Ann Lee d3:Lee", "d2:Ann Lee"]


def test_raw_text_is_tagged_and_every_name_gets_a_chain(linker):
    texts = ["Angela Merkel flew to Paris. She met the mayor.", "", "Merkel stayed in Paris for two days."]
    with ThreadPoolExecutor(1) as executor:
        documents = list(linker.pipe(texts, executor=executor))
    first, empty, last = ({chain.name: chain.entity for chain in d.chains if chain.name} for d in documents)
    assert [document.id for document in documents] == ["1", "2", "3"]
    assert (first["Angela Merkel"], first["Paris"], empty) == (last["Merkel"], last["Paris"], {})
    assert first["Paris"] != last["Merkel"]


def test_the_input_is_left_as_it_is_and_its_ids_are_not_read(linker, annotated):
    documents = annotated("[Ann Lee|person|x] sang.", "[Oslo|place|x] froze.")
    before = deepcopy(documents)
    ids = [document.chains[0].entity for document in linker(documents)]
    assert documents == before
    assert len({"x", *ids}) == 3
    assert ids == [document.chains[0].entity for document in linker(documents)]


@pytest.mark.parametrize("method", ["learned", "exact", "tfidf"])
def test_adding_keeps_earlier_ids_and_never_regroups_them(annotated, method):
    earlier = annotated(
        *(MUSIC.format("Ann Lee").replace("person", f"person|{id}") for id in "ab"), "[Oslo|place|a] froze."
    )
    result = Linker(method=method)(annotated(MUSIC.format("Ann Lee"), "[Peru|place].", first=4), earlier)
    assert result[:3] == earlier
    assert result[3].chains[0].entity in ("a", "b")
    assert result[4].chains[0].entity not in ("a", "b")


def test_a_document_given_again_is_passed_over_unless_it_has_changed(linker, annotated):
    earlier = linker(annotated("[Oslo|place] froze."))
    assert linker(annotated("[Oslo|place] froze."), earlier) == earlier
    with pytest.raises(InputError, match='another text under the id "d1"'):
        linker(annotated("[Oslo|place] thawed."), earlier)


def test_every_mention_links_descriptions_too(annotated, grouped):
    texts = MUSIC.format("the singer"), MORE_MUSIC.format("the singer"), FOOTBALL.format("a ball")
    assert grouped(Linker(every_mention=True)(annotated(*texts))) == [
        "d1:the singer d2:the singer",
        "d3:a ball",
    ]


@pytest.mark.parametrize("method", ["learned", "exact", "tfidf"])
@pytest.mark.parametrize("every_mention", [False, True])
@pytest.mark.parametrize("texts", [[], ["[?|]"], ["[?|]", "[?|]"], ["[A|] [" + "x " * 5000 + "|person]"]])
def test_odd_corpora_come_back_whole(annotated, method, every_mention, texts):
    result = Linker(method=method, every_mention=every_mention)(annotated(*texts))
    assert [len(d.chains) for d in result] == [text.count("|") for text in texts]
    assert all(chain.entity for document in result for chain in document.chains)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Linker(method="exakt"), 'Did you mean "exact"'),
        (lambda: Linker(threshold=0), "above 0"),
        (lambda: Linker()("one text"), "a list of texts"),
        (lambda: Linker()([3]), "not int"),
        (lambda: Linker()([Document("", "a"), Document("", "a")]), '"a" was already used'),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("language", "texts", "names"),
    [
        (
            "pt",
            [
                "Os Estados Unidos enviaram um embaixador a São Paulo.",
                "Os EUA assinaram um acordo com o Brasil.",
            ],
            ("Estados Unidos", "EUA"),
        ),
        ("zh", ["王小明昨天访问了浙江省。", "王小明在浙江谈到了经济。"], ("浙江省", "浙江")),
    ],
)
def test_raw_text_of_other_languages_is_linked(language, texts, names):
    ids = {chain.name: chain.entity for document in Linker(language)(texts) for chain in document.chains}
    assert ids[names[0]] == ids[names[1]]
