"""Write MASC's prose and speech as JSON Lines of token lists, for a teacher to label.

python corpora/masc.py FOLDER OUTPUT_FOLDER

FOLDER is NLTK's data package masc_tagged, which has a sentence a line and an underscore before each tag.
"""

import json
import sys
from pathlib import Path

LEFT_OUT = ("email", "movie-script", "spam", "technical", "telephone", "twitter")
SENTENCES, LONGEST = 60, 200
SOURCE = {
    "name": "masc",
    "source": "the Manually Annotated Sub-Corpus of the American National Corpus, from NLTK's data",
    "licence": "free for education, research and development, commercial development included",
}

folder, output = map(Path, sys.argv[1:])
records = []
for name, genre in map(str.split, (folder / "categories.txt").read_text().splitlines()):
    if genre not in LEFT_OUT and (folder / name).exists():
        lines = (folder / name).read_text("utf-8", "replace").splitlines()
        words = ([word for item in line.split() if (word := item.rpartition("_")[0])] for line in lines)
        sentences = [sentence[:LONGEST] for sentence in words if sentence]
        for at in range(0, len(sentences), SENTENCES):
            records.append({"doc_key": f"{name}{at}", "sentences": sentences[at : at + SENTENCES]})
output.mkdir(parents=True, exist_ok=True)
(output / "masc.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
(output / ".source.json").write_text(json.dumps(SOURCE))
