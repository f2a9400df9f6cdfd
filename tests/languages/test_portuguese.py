import pytest

from crfcoref import Tagger


def analysis(document):
    """Everything but offsets: a mention is known by the token of its head's end."""
    tokens = document.tokens
    last = {end: at for at, end in enumerate(tokens.ends.tolist())}
    chains = [[last[mention.head.end] for mention in chain.mentions] for chain in document.chains]
    return tokens.words, tokens.tags, tokens.heads.tolist(), tokens.deprels, chains


@pytest.mark.parametrize(
    ("fused", "split"),
    [
        (
            "A Maria saiu do banco às três. O gerente falou com o irmão dela na rua.",
            "A Maria saiu de o banco a as três. O gerente falou com o irmão de ela em a rua.",
        ),
        (
            "Nos últimos anos, o João passou pela ponte e pensou nela.",
            "Em_ os últimos anos, o João passou por_ a ponte e pensou em_ ela.",
        ),
        ("A Ana comprou um livro e deu-o ao Rui.", "A Ana comprou um livro e deu -o a o Rui."),
    ],
)
def test_fused_and_split_contractions_give_the_same_analysis(pt, fused, split):
    assert analysis(pt(fused)) == analysis(pt(split))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Vou a\u0300 rua", "Vou a a rua"),
        ("DO Porto", "DE O Porto"),
        ("Ele nos viu nos Açores", "Ele nos viu em os Açores"),
        ("Levaram-no na segunda-feira", "Levaram no em a segunda-feira"),
        ("o dia-a-dia", "o dia-a-dia"),
        ("Deu-se-lhe tudo", "Deu se lhe tudo"),
        ("Torná-la-ia melhor", "Tornaria la melhor"),
    ],
)
def test_clitics_and_contractions_become_words(pt, text, words):
    assert pt(text).tokens.words == words.split()


def test_an_article_is_no_pronoun_but_a_clitic_is(pt):
    document = pt("A Rita leu a carta e guardou-a. Não sei o que fazer.")
    assert [(p.start, p.antecedent.text) for p in document.pronouns] == [(29, "a carta")]


@pytest.mark.parametrize(
    ("text", "referent"),
    [
        ("Um carro parou diante de uma casa. Ele tem dez anos.", "Um carro"),
        ("Comprámos uma casa e vendemos um carro. Ela tem dez anos.", "uma casa"),
    ],
)
def test_a_pronoun_agrees_with_a_things_grammatical_gender(pt, text, referent):
    assert pt(text).pronouns[0].antecedent.text == referent


def test_a_possessive_tells_nothing_of_its_owners_gender_or_number(pt):
    assert pt("O Pedro vendeu as suas casas.").pronouns[0].antecedent.text == "O Pedro"
    assert pt("As alunas perderam o seu livro.").pronouns[0].antecedent.text == "As alunas"


@pytest.mark.parametrize(
    ("before", "sentence", "rewritten"),
    [
        ("A Maria saiu.", "Eu vi a casa dela.", "Eu vi a casa da Maria."),
        ("Maria saiu.", "Eu vi a casa dela.", "Eu vi a casa de Maria."),
        ("A Maria saiu.", "Eu vi a casa de ela.", "Eu vi a casa da Maria."),
        ("Comprei um carro.", "Nele cabem cinco pessoas.", "No carro cabem cinco pessoas."),
        ("A Maria chegou.", "Eu disse-lhe a verdade.", "Eu disse à Maria a verdade."),
        ("Comprei uma casa.", "Quero vendê-la.", "Quero vender a casa."),
        ("A Maria chegou.", "Eu não a vi.", "Eu não vi a Maria."),
        ("", "O Pedro vendeu o seu carro.", "O Pedro vendeu o carro do Pedro."),
        ("", "Pedro saiu de sua casa.", "Pedro saiu da casa de Pedro."),
    ],
)
def test_rewritten_text_contracts_and_moves_words(pt, before, sentence, rewritten):
    assert pt(f"{before} {sentence}").resolved(threshold=0) == f"{before} {rewritten}"


def test_a_chains_name_has_no_preposition(pt):
    assert [chain.name for chain in pt("Gosto da escola. A escola é nova.").chains] == ["a escola"]


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("Um automóvel parou na rua. O carro era azul.", ["Um automóvel", "O carro"]),
        ("Um jipe parou na rua. O carro era azul.", ["Um jipe", "O carro"]),
    ],
)
def test_rule_weight_links_synonyms_and_hypernyms(pt, chains, text, chain):
    assert chain in chains(Tagger(pt.model, linker="rule-weight")(text))


def test_a_relation_has_its_connective_sense_and_arguments(pt):
    (relation,) = pt("O jogo foi adiado porque choveu muito.").relations
    assert [span.text for span in (*relation.connective, *relation.arg1)] == ["porque", "O jogo foi adiado"]
    assert relation.sense.startswith("Contingency")
    assert relation.arg2[0].text == "choveu muito"


def test_a_clitic_is_not_its_own_subject(pt):
    subject, clitic = pt("O João encontrou a Ana. Ele deu-lhe um presente.").pronouns
    assert subject.antecedent.text == "O João"
    assert clitic.chain != subject.chain


def test_a_very_long_word_is_one_token(pt):
    word = "pneumoultramicroscopicossilicovulcanoconiótico" * 3
    assert pt(f"{word}.").tokens.words[0].startswith(word)


@pytest.mark.parametrize(
    "text",
    ["A loja avisa: confirme seu endereço e guarde sua nota.", "Rita parecia feliz, e Paulo também o era."],
)
def test_your_and_the_neuter_are_left_alone(pt, text):
    assert pt(text).resolved(threshold=0) == text
