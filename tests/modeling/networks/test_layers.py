import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from modeling.networks.layers import Attention, Bidirectional, Dropout


def test_attention_equals_pytorchs():
    torch.manual_seed(0)
    ours, theirs = Attention(8, 2), nn.MultiheadAttention(8, 2, batch_first=True)
    theirs.in_proj_weight.data = torch.cat([ours.query.weight, ours.key_value.weight])
    theirs.in_proj_bias.data = torch.cat([ours.query.bias, ours.key_value.bias])
    theirs.out_proj.load_state_dict(ours.output.state_dict())
    queries, states = torch.randn(2, 3, 8), torch.randn(2, 4, 8)
    real = torch.arange(4) < torch.tensor([[4], [2]])
    expected = theirs(queries, states, states, ~real, average_attn_weights=False)
    torch.testing.assert_close(ours(queries, ours.remember(states[real], real)), expected)
    expected, _ = theirs(states, states, states, ~real)
    torch.testing.assert_close(ours.among(states[real], real), expected[real])


def test_dropout_keeps_the_mean_and_rests_outside_training():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.2), torch.ones(100_000)
    assert dropout(ones).unique().tolist() == [0, 1.25]
    assert dropout(ones).mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones).equal(ones)


def test_the_bidirectional_layer_equals_pytorchs_on_packed_sequences():
    torch.manual_seed(0)
    ours, theirs = Bidirectional(nn.GRU, 3, 5), nn.GRU(3, 5, bidirectional=True, batch_first=True)
    leftward = {f"{name}_reverse": weight for name, weight in ours.leftward.state_dict().items()}
    theirs.load_state_dict(ours.rightward.state_dict() | leftward)
    inputs, lengths = torch.randn(3, 4, 3), torch.tensor([4, 2, 1])
    real = torch.arange(4) < lengths[:, None]
    states, ends = ours(inputs, real)
    packed, last = theirs(pack_padded_sequence(inputs, lengths, batch_first=True))
    torch.testing.assert_close(states[real], pad_packed_sequence(packed, batch_first=True)[0][real])
    torch.testing.assert_close(ends, torch.cat(list(last), -1))
