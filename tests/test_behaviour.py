"""What the default model must get right. Every report here is invented."""

import pytest

from dreamcoder.coders.coder import load_coder
from dreamcoder.coders.pipeline import code_dreams
from dreamcoder.coders.store.model_folder import ModelFolder
from dreamcoder.records import Dream

#: A report, and its codes in some categories, in any order.
CASES = {
    "Mother was baking bread, and Father sat by the window.": {"characters": "1FMA; 1MFA"},
    "I went down to the harbour with Father. The boat was gone.": {"characters": "1MFA"},
    "On the train with Mother. Could not find my ticket.": {"characters": "1FMA"},
    "Walter opened the gate. The garden was full of roses. Later Walter was reading a map, and "
    "Walter's coat lay on the grass.": {"characters": "1MKA"},
    "Clara and I walked to the lake. We sat on the pier, and we watched the clouds.": {
        "characters": "1FKA"
    },
    "We were driving to the coast, my brother, my sister and I.": {"characters": "1MBA; 1FTA"},
    "I had lost the race and I was angry.": {"emotions": "D AN"},
    "I stood on the roof. I was afraid.": {"emotions": "D AP"},
    "I stood on the roof. I wasn't afraid.": {"emotions": ""},
    "The house was burning, but I did not feel sad at all.": {"emotions": ""},
    "My sister opened the parcel, and she was very happy.": {"emotions": "1FTA HA"},
    "A big dog chased me down the street.": {"aggression": "1ANI 6> D", "friendliness": ""},
    "I hit my brother with a stick.": {"aggression": "D 7> 1MBA"},
    "My mother gave me a ring for my birthday.": {"friendliness": "1FMA 3> D", "aggression": ""},
    "I was told that my father had died.": {"misfortune": "1MFA 6"},
    "I was in my own kitchen at home, washing my hands.": {"settings": "IF", "body_parts": "BE"},
}


@pytest.fixture(scope="module")
def codings():
    dreams = [Dream("", "", text) for text in CASES]
    rows = code_dreams(load_coder(ModelFolder.open()), dreams)
    return {row.dream.text: row.coding for row in rows}


@pytest.mark.parametrize("text", CASES, ids=lambda text: text[:40])
def test_plain_cases(codings, text):
    for name, cell in CASES[text].items():
        found = [code.written for code in codings[text].codes[name]]
        assert sorted(found) == sorted(filter(None, cell.split("; ")))
