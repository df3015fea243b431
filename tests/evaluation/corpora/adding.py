from evaluation.corpora.importing import store_jokes
from modeling.corpus.reading import Gathered


def add_jokes(corpus_name, jokes, **options):
    gathered = Gathered()
    gathered.add(jokes)
    return store_jokes(corpus_name, gathered, **options)
