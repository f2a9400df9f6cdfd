import pytest

from crfcoref import Tagger
from crfcoref.languages import FOLDER


def test_words_are_found_without_spaces(zh):
    assert (
        " ".join(zh("他们在2019年购买了iPhone手机。").tokens.words)
        == "他们 在 2019 年 购买 了 iPhone 手机 。"
    )


def test_a_space_always_parts_words(zh):
    assert zh("研究 生命").tokens.words == ["研究", "生命"]


def test_an_address_stops_before_the_next_character(zh):
    assert "https://example.org/a" in zh("请看https://example.org/a上的说明。").tokens.words


def test_full_width_marks_end_sentences(zh):
    sentences = zh("他来了。你呢？我不去！她说：“好。”我们走了。").sentences
    assert [span.text for span in sentences] == [
        "他来了。",
        "你呢？",
        "我不去！",
        "她说：“好。”",
        "我们走了。",
    ]


def test_traditional_and_simplified_characters_give_the_same_analysis(zh):
    def analysis(text):
        document = zh(text)
        tokens, chains = document.tokens, [[(m.start, m.end) for m in c.mentions] for c in document.chains]
        return tokens.starts.tolist(), tokens.tags, tokens.heads.tolist(), chains

    simplified = analysis("张华买了一辆汽车，因为他们的旧车坏了。他很喜欢它。")
    assert simplified == analysis("張華買了一輛汽車，因為他們的舊車壞了。他很喜歡它。")
    assert simplified[-1]


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("王芳买了一本书。她很高兴。", "王芳买了一本书。王芳很高兴。"),
        ("王芳来了。她的母亲也来了。", "王芳来了。王芳的母亲也来了。"),
        ("王芳来了。她母亲也来了。", "王芳来了。王芳的母亲也来了。"),
        ("我买了一辆汽车。它很贵。", "我买了一辆汽车。这辆汽车很贵。"),
    ],
)
def test_rewritten_text_has_no_spaces_and_marks_owners(zh, text, rewritten):
    assert zh(text).resolved(threshold=0) == rewritten


def test_a_title_after_a_surname_gives_the_gender(zh):
    assert zh("李先生见到了王小姐。她很高兴。").pronouns[0].antecedent.text == "王小姐"


def test_a_quotation_has_its_speaker(zh, chains):
    document = zh("王芳说：“我明天去北京。”")
    assert document.quotations[0].speaker.text == "王芳"
    assert ["王芳", "我"] in chains(document)


def test_a_transcripts_lines_have_their_speakers(zh, chains):
    found = chains(zh("王芳：我要走了。\n张华：我也要走了。\n王芳：我先走。"))
    assert ["王芳", "我", "王芳", "我"] in found
    assert ["张华", "我"] in found


def test_a_relation_has_its_connective_sense_and_arguments(zh):
    (relation,) = zh("天气很冷，但是孩子们还在外面玩。").relations
    assert [span.text for span in (*relation.connective, *relation.arg1)] == ["但是", "天气很冷"]
    assert relation.sense.startswith("Comparison")


@pytest.fixture
def only(zh, chains, tmp_path):
    """Run some of the sieve's passes, and no others."""
    lines = (FOLDER.parent / "coref" / "linkers" / "sieve.txt").read_text("utf-8").splitlines()

    def run(passes, text):
        rules = tmp_path / f"{passes}.txt"
        rules.write_text(
            "\n".join(line for line in lines if line.partition(" ")[0] in passes.split()), "utf-8"
        )
        return chains(Tagger(zh.model, linker=f"sieve:{rules}")(text))

    return run


@pytest.mark.parametrize(
    ("passes", "text", "chain"),
    [
        ("same_text", "张华的司机来了。张华的司机很累。", ["张华的司机", "张华的司机"]),
        ("predicate", "王芳是学校的校长。", ["王芳", "学校的校长"]),
        ("abbreviation", "北京大学位于中国。北大有很多学生。", ["北京大学", "北大"]),
        ("strict_head_a", "他买了一辆红色汽车。这辆汽车有四个门。", ["一辆红色汽车", "这辆汽车"]),
        ("strict_head_b", "他买了一辆红色汽车。这辆红色汽车有四个门。", ["一辆红色汽车", "这辆红色汽车"]),
        ("strict_head_c", "他买了一辆红色汽车。那辆汽车有四个门。", ["一辆红色汽车", "那辆汽车"]),
        ("relaxed_head", "工人修好了一座桥。这座桥有很长的历史。", ["一座桥", "这座桥"]),
        ("proper_head", "美国总统林肯发表了演说。林肯很高。", ["美国总统林肯", "林肯"]),
        ("speaker", "王芳说：“我明天去北京。”", ["王芳", "我"]),
        ("same_voice", "我们来了。我们很累。", ["我们", "我们"]),
        ("he_or_she", "李先生见到了王小姐。他很高兴。", ["李先生", "他"]),
        ("third_person", "王小姐买了一辆汽车。它很贵。", ["一辆汽车", "它"]),
        ("hypernym", "他买了一辆新卡车。那辆车很贵。", ["一辆新卡车", "那辆车"]),
    ],
)
def test_each_pass_of_the_sieve_links_its_own_case(only, passes, text, chain):
    assert chain in only(passes, text)


def test_the_sieve_keeps_two_peoples_drivers_apart(zh, chains):
    document = Tagger(zh.model, linker="sieve")("张华的司机来了。王芳的司机走了。")
    assert chains(document) == []


def test_a_short_name_does_not_swallow_the_verb_after_it(zh):
    assert [entity.text for entity in zh("李明去了商店。王芳是学校的校长。").entities] == ["李明", "王芳"]


def test_a_description_before_a_name_belongs_to_its_mention(zh, chains):
    assert chains(zh("市长王芳来了。这位市长很忙。")) == [["市长王芳", "这位市长"]]


def test_the_two_parts_of_a_listed_pair_are_one_connective(zh):
    (relation,) = zh("因为天气很冷，所以我们没有出门。").relations
    assert [span.text for span in relation.connective] == ["因为", "所以"]


def test_a_subject_before_an_adverb_is_no_owner(zh):
    assert "的最终" not in zh("张华来到北京。但他最终还是决定回家。").resolved(threshold=0)


@pytest.mark.parametrize("name", ["林志诚", "赵文博", "黄建华"])
@pytest.mark.parametrize("rest", ["皱起眉头问", "转过身去说", "在电话里说"])
def test_a_name_is_the_surname_and_the_given_name_and_no_more(zh, name, rest):
    assert [entity.text for entity in zh(f"{name}{rest}：“我什么时候可以走？”").entities] == [name]


def test_a_name_that_he_stands_for_is_no_place(zh):
    (chain,) = zh("布里斯托是一位画家，他住在山里。").chains
    assert chain.type == "person"


@pytest.mark.parametrize("width", range(31, 37))
def test_wrapped_lines_give_the_unbroken_texts_result(zh, width):
    text = "昨天下午，经过很长时间的讨论和反复的修改，学校里负责这件事情的王建国终于写完了报告，"
    text += "他觉得非常高兴，马上回家休息。"
    plain, wrapped = zh(text), zh(f"{text[:width]}\n{text[width:]}")
    assert wrapped.tokens.words == plain.tokens.words
    assert [chain.name for chain in wrapped.chains] == [chain.name for chain in plain.chains] != []
    assert wrapped.resolved(threshold=0).replace("\n", "") == plain.resolved(threshold=0)
