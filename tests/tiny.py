"""A tiny WordNet, Brown and SemCor, written in NLTK's file formats for the real loader.

The nouns' links, on which the graph tests are worked out:

    river - bank.1 - land          loan - money - bank.2 - building - plant.1
    leaf - plant.2 - organism - animal - dog - Lassie          city - Paris
                                       \\ cat
"""

from collections import defaultdict

SUPERSENSES = (
    "adj.all adv.all noun.object noun.group noun.possession noun.artifact noun.plant noun.Tops "
    "noun.animal noun.food noun.location noun.person verb.contact verb.stative verb.perception"
).split()

# id: (type, supersense, lemmas, gloss, pointers). A lemma's senses are numbered in this order.
SYNSETS = {
    "river": ("n", "noun.object", "river", "a large stream of water", "%p slope"),
    "slope": ("n", "noun.object", "bank", "sloping land beside a river", "#p river @ land"),
    "land": ("n", "noun.object", "land", "dry ground", "~ slope"),
    "lender": (
        "n",
        "noun.group",
        "depository bank",
        'a firm that keeps money and gives loans; "the bank gave a loan"',
        ";c money #p building",
    ),
    "money": ("n", "noun.possession", "money", "what a worker is paid", "~ loan -c lender"),
    "loan": ("n", "noun.possession", "loan", "money that is lent", "@ money"),
    "building": ("n", "noun.artifact", "building", "walls and a roof", "%p lender ~ factory"),
    "factory": ("n", "noun.artifact", "plant factory", "a building for workers", "@ building"),
    "flora": ("n", "noun.plant", "plant flora", "an organism with green leaves", "@ organism"),
    "leaf": ("n", "noun.plant", "leaf", "a flat green part of a plant", "#p flora"),
    "organism": ("n", "noun.Tops", "organism", "what lives", "~ flora ~ animal"),
    "animal": ("n", "noun.Tops", "animal", "an organism that moves", "@ organism ~ dog ~ cat"),
    "dog": ("n", "noun.animal", "dog hound", "an animal that barks", "@ animal ~i lassie"),
    "cat": ("n", "noun.animal", "cat", "an animal that purrs", "@ animal"),
    "lassie": ("n", "noun.animal", "Lassie", "a famous dog", "@i dog"),
    "sausage": ("n", "noun.food", "hot_dog", "a sausage in a roll", ""),
    "city": ("n", "noun.location", "city", "a large town", "~i paris"),
    "paris": ("n", "noun.location", "Paris", "a city on a river", "@i city"),
    "baker": ("n", "noun.person", "baker", "one who makes bread", ""),
    "worker": ("n", "noun.person", "worker", "one who works", ""),
    "cafe": ("n", "noun.artifact", "cafe", "a place for coffee", ""),
    "tool": ("n", "noun.artifact", "saw", "a tool with teeth", ""),
    "sow": ("v", "verb.contact", "plant", "put seed in the land beside a river", ""),
    "deposit": ("v", "verb.contact", "bank", "put away", ""),
    "be": ("v", "verb.stative", "be", "exist", ""),
    "have": ("v", "verb.stative", "have", "own", ""),
    "see": ("v", "verb.perception", "see", 'notice; "we saw a dog"', ""),
    "give": ("v", "verb.contact", "give", "hand over", ""),
    "quit": ("v", "verb.contact", "give_up", "surrender", ""),
    "green": ("a", "adj.all", "green", "of the colour of a leaf", "& verdant"),
    "verdant": ("s", "adj.all", "verdant", "lush", "& green"),
    "hot": ("a", "adj.all", "hot", "very warm", ""),
    "often": ("r", "adv.all", "often", "many times", ""),
}
FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
IRREGULAR = {
    "noun": "leaves leaf",
    "verb": "saw see\nseen see\ngave give\ngiven give\nis be\nhas have",
}
STOP_WORDS = "a an the and of in on by is has that what who with for we he one up not"

BROWN = """
The/at bank/nn gave/vbd a/at loan/nn ./.
We/ppss saw/vbd the/at river/nn and/cc the/at bank/nn ./.
The/at dog/nn has/hvz seen/vbn a/at cat/nn by/in the/at river/nn ./.
Workers/nns plant/vb the/at land/nn ./.
We/ppss bank/vb the/at money/nn ./.
The/at plant/nn has/hvz green/jj leaves/nns ./.
He/pps has/hvz a/at saw/nn ,/, a/at hot/jj dog/nn and/cc a/at loan/nn ./.
He/pps gave/vbd up/rp ./.
He/pps gave/vbd the/at money/nn up/rp ./.
Mr./np Smith/np often/rb saw/vbd Paris/np ./.
The/at worker's/nn$ dog/nn isn't/bez* in/in the/at building/nn ./.
The/at animal/nn is/bez an/at organism/nn of/in the/at city/nn ./.
River/nn bank/nn money/nn is/bez hot/jj ./.
"""

# Words that Brown has only once teach the tagger what to expect of unseen ones.
RARE = """
The/at hound/nn saw/vbd a/at factory/nn ,/, a/at blorp/nn and/cc the/at cities/nns ./.
Mrs./np Jones/np saw/vbd Rome/np and/cc a/at verdant/jj glen/nn ./.
"""

# A word with a sense is written word:lemma:synset.
SEMCOR = [
    "The bank:bank:lender gave:give:give a loan:loan:loan .",
    "The money:money:money is:be:be in the bank:bank:lender .",
    "We saw:see:see the river:river:river and the bank:bank:slope .",
    "The plant:plant:flora has:have:have green:green:green leaves:leaf:leaf .",
    "The worker:worker:worker is:be:be in the plant:plant:factory .",
    "He has:have:have a hot_dog:hot_dog:sausage .",
    "He gave_up:give_up:quit .",
]


def key(lemma, synset):
    kind, supersense = SYNSETS[synset][:2]
    head = "green:00" if kind == "s" else ":"
    return f"{lemma.lower()}%{'nvars'.index(kind) + 1}:{SUPERSENSES.index(supersense):02}:00:{head}"


def offset(synset):
    return f"{1000 + list(SYNSETS).index(synset):08}"


def links():
    """Each synset's neighbours, in both directions."""
    neighbours = {name: set() for name in SYNSETS}
    for name, (*_, pointers) in SYNSETS.items():
        for target in pointers.split()[1::2]:
            neighbours[name].add(target)
            neighbours[target].add(name)
    return neighbours


def write_corpora(root):
    files = {"stopwords/english": STOP_WORDS.replace(" ", "\n"), **_wordnet()}
    for number in range(1, 17):
        files[f"brown/ca{number:02}"] = BROWN + RARE * (number == 1)
        files[f"semcor/brown1/tagfiles/br-a{number:02}.xml"] = semcor_file(number)
    for name, content in files.items():
        path = root / "corpora" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    return root


def _wordnet():
    files = {f"wordnet/{name}.exc": IRREGULAR.get(name, "") for name in FILES.values()}
    files |= {f"wordnet/data.{name}": "  1 WordNet 3.0 in miniature\n" for name in FILES.values()}
    files["wordnet/lexnames"] = "".join(
        f"{n:02}\t{name}\t1\n" for n, name in enumerate(SUPERSENSES)
    )
    numbers, index = defaultdict(int), []
    for name, (kind, supersense, lemmas, gloss, pointers) in SYNSETS.items():
        lemmas, pointers = lemmas.split(), pointers.split()
        fields = [offset(name), f"{SUPERSENSES.index(supersense):02}", kind, f"{len(lemmas):02x}"]
        fields += [f"{lemma} 0" for lemma in lemmas] + [f"{len(pointers) // 2:03}"]
        for symbol, target in zip(pointers[::2], pointers[1::2], strict=True):
            fields.append(f"{symbol} {offset(target)} {SYNSETS[target][0]} 0000")
        fields += ["01 + 08 00"] * (kind == "v")
        files[f"wordnet/data.{FILES[kind]}"] += f"{' '.join(fields)} | {gloss}\n"
        for lemma in lemmas:
            numbers[lemma, FILES[kind]] += 1
            index.append(f"{key(lemma, name)} {offset(name)} {numbers[lemma, FILES[kind]]} 0\n")
    return files | {"wordnet/index.sense": "".join(sorted(index))}


def semcor_file(number):
    sentences = SEMCOR[number % 7 :] + SEMCOR[: number % 7]
    body = "".join(f"<s>{''.join(map(_semcor_token, each.split()))}</s>\n" for each in sentences)
    return f'<contextfile><context filename="br-a{number:02}"><p>{body}</p></context></contextfile>'


def _semcor_token(token):
    if ":" not in token:
        return "<punc>.</punc>" if token == "." else f'<wf cmd="ignore" pos="DT">{token}</wf>'
    word, lemma, synset = token.split(":")
    lexsn = key(lemma, synset).partition("%")[2]
    return f'<wf cmd="done" pos="NN" lemma="{lemma}" lexsn="{lexsn}">{word}</wf>'


def evaluation_file(*texts):
    """A *.data.xml in which each text is one sentence of "word/POS" instances."""
    body = ""
    for number, text in enumerate(texts):
        tokens = "".join(
            f'<instance id="d{number}.t{place}" lemma="{word}" '
            f'pos="{pos or "NOUN"}">{word}</instance>'
            for place, (word, _, pos) in enumerate(each.partition("/") for each in text.split())
        )
        body += f'<text id="d{number}"><sentence>{tokens}</sentence></text>\n'
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<corpus lang="en">\n{body}</corpus>\n'
