"""The paper-size Transformer in transformers, where Pegasus has the same layers."""

import transformers

from modeling.presets import PAPER

START, END = 1, 2


def paper_size_pegasus(*, tied: bool) -> transformers.PegasusForConditionalGeneration:
    transformers.logging.set_verbosity_error()
    sizes = PAPER.sizes
    config = transformers.PegasusConfig(
        vocab_size=PAPER.vocabulary.size,
        d_model=sizes.width,
        encoder_layers=sizes.blocks,
        decoder_layers=sizes.blocks,
        encoder_attention_heads=sizes.heads,
        decoder_attention_heads=sizes.heads,
        encoder_ffn_dim=sizes.feed_forward,
        decoder_ffn_dim=sizes.feed_forward,
        activation_function="relu",
        dropout=sizes.dropout,
        scale_embedding=True,
        tie_word_embeddings=tied,
        pad_token_id=START,
        decoder_start_token_id=START,
        eos_token_id=END,
        forced_eos_token_id=None,
    )
    return transformers.PegasusForConditionalGeneration(config)
