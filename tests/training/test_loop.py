import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from jaxbearing import InputError, train_many
from jaxbearing.optim import loss_ratio_adam
from jaxbearing.training import loop
from jaxbearing.training.batches import Batches, shuffled
from jaxbearing.training.devices import Layout

X = np.random.default_rng(0).normal(size=(40, 3)).astype(np.float32)
Y = (X[:, 0] > X[:, 1]).astype(np.int32)
FROM_ZERO = nn.Dense(2, kernel_init=nn.initializers.zeros)


class Stateful(nn.Module):
    @nn.compact
    def __call__(self, x, train):
        x = nn.BatchNorm(use_running_average=not train, momentum=0.5)(x + 5)
        return nn.Dense(2)(nn.Dropout(0.2, deterministic=not train)(x))


def test_it_is_gradient_descent_at_each_runs_own_rate():
    rates = [0.1, 0.5, 1.0]
    trained = train_many(
        FROM_ZERO,
        optax.sgd,
        (X, Y),
        seeds=[0, 0, 0],
        epochs=6,
        batch_size=40,
        hyperparams={"learning_rate": rates},
    )
    for run, rate in enumerate(rates):
        weights, inputs = np.zeros((4, 2)), np.column_stack([X, np.ones(40)])
        for epoch in range(6):
            p = np.exp(inputs @ weights)
            p /= p.sum(axis=1, keepdims=True)
            history = {name: curve[epoch] for name, curve in trained[run].history.items()}
            assert history == pytest.approx(
                {
                    "loss": -np.log(p[np.arange(40), Y]).mean(),
                    "accuracy": (p.argmax(axis=1) == Y).mean(),
                    "learning_rate": rate,
                },
                rel=1e-3,
            )
            weights -= rate * inputs.T @ (p - np.eye(2)[Y]) / 40
        np.testing.assert_allclose(trained.params["kernel"][run], weights[:3], atol=1e-3)


def test_a_run_depends_on_its_seed_alone(monkeypatch):
    def train(seeds, **options):
        return train_many(Stateful(), optax.adam(0.05), (X, Y), seeds=seeds, epochs=5, **options)

    many = train([3, 4, 5, 4, 7], together=2)
    monkeypatch.setattr(loop, "SECONDS_PER_CALL", 0)
    alone = train([7], devices=jax.devices()[:1])
    np.testing.assert_allclose(many.history["loss"][4], alone.history["loss"][0], rtol=1e-4)
    np.testing.assert_array_equal(many.history["loss"][1], many.history["loss"][3])
    assert not np.allclose(many.history["loss"][0], many.history["loss"][1])
    statistics = many.variables["batch_stats"]["BatchNorm_0"]
    np.testing.assert_allclose(statistics["mean"], np.tile(5 + X.mean(0), (5, 1)), atol=0.3)


def test_bfloat16_rounds_the_model_and_not_its_weights():
    exact, rounded = (
        train_many(FROM_ZERO, optax.sgd(0.5), (X, Y), seeds=[0], epochs=5, precision=precision)
        for precision in ("float32", "bfloat16")
    )
    assert rounded.params["kernel"].dtype == np.float32
    assert 1e-5 < np.abs(rounded.params["kernel"] - exact.params["kernel"]).max() < 0.02


def test_the_history_shows_the_rate_that_the_rule_sets():
    optimizer = optax.inject_hyperparams(loss_ratio_adam)(learning_rate=0.02, accumulation_size=4)
    history = train_many(FROM_ZERO, optimizer, (X, Y), seeds=[0], epochs=6, batch_size=10)[
        0
    ].history
    loss = history["loss"]
    assert (np.diff(loss) < 0).all()
    np.testing.assert_allclose(history["learning_rate"][1:], 0.02 * loss[:-1] / loss[0], rtol=1e-4)


def test_diverged_runs_are_marked_and_leave_the_others_alone():
    trained = train_many(
        nn.Dense(3),
        optax.sgd,
        (X, X),
        seeds=range(3),
        epochs=4,
        batch_size=20,
        hyperparams={"learning_rate": [0.1, 30.0, 1e20]},
        loss=optax.squared_error,
        together=2,
    )
    assert trained.diverged.tolist() == [False, True, True]
    assert np.isfinite(trained.history["loss"][:2]).all()
    assert trained.history["loss"][0, -1] < trained.history["loss"][0, 0]


def test_early_stopping_returns_the_best_epoch():
    trained = train_many(
        FROM_ZERO,
        optax.sgd(0.5),
        (X, Y),
        validation=(X, 1 - Y),
        patience=2,
        seeds=[0],
        epochs=9,
        batch_size=40,
    )[0]
    assert np.isfinite(trained.history["loss"]).tolist() == [True] * 3 + [False] * 6
    logits = FROM_ZERO.apply(trained.variables, X)
    loss = optax.softmax_cross_entropy_with_integer_labels(logits, 1 - Y).mean()
    assert loss == pytest.approx(trained.history["validation_loss"][0], rel=1e-3)
    assert not trained.diverged


def test_validation_counts_each_example_once_though_its_last_batch_is_filled_up():
    options = {"validation": (X[:9], 1 - Y[:9]), "seeds": [0], "epochs": 1, "batch_size": 8}
    trained = train_many(FROM_ZERO, optax.sgd(0.5), (X, Y), **options)[0]
    logits = FROM_ZERO.apply(trained.variables, X[:9])
    loss = optax.softmax_cross_entropy_with_integer_labels(logits, 1 - Y[:9]).mean()
    assert trained.history["validation_loss"][0] == pytest.approx(float(loss), rel=1e-3)


def test_what_a_module_sows_is_not_carried():
    class Sowing(nn.Module):
        @nn.compact
        def __call__(self, x):
            self.sow("activations", "inputs", x)
            return nn.Dense(2)(x)

    trained = train_many(Sowing(), optax.sgd(0.5), (X, Y), seeds=[0], epochs=2)
    assert list(trained.variables) == ["params"]


@pytest.mark.parametrize("room", [2, 0])
def test_fewer_runs_train_together_until_they_fit_the_memory(room, monkeypatch):
    def train(**options):
        return train_many(nn.Dense(2), optax.sgd(0.5), (X, Y), seeds=range(9), epochs=2, **options)

    def map_in_small_memory(layout, function, **options):
        tried.append(layout.together)
        if layout.together > room:
            raise jax.errors.JaxRuntimeError("RESOURCE_EXHAUSTED: Out of memory")
        return plain_map(layout, function, **options)

    plain_map, tried = Layout.map, []
    monkeypatch.setattr(Layout, "map", map_in_small_memory)
    if room:
        fitted = train(together=5)
        assert tried == [5, 3, 2, 2]
        np.testing.assert_allclose(fitted.params["kernel"], train().params["kernel"], atol=2e-3)
    else:
        with pytest.raises(jax.errors.JaxRuntimeError, match="Out of memory"):
            train(together=5)


def test_a_run_whose_validation_picks_no_epoch_has_diverged():
    options = {"validation": (X * np.nan, Y), "seeds": [0], "epochs": 2}
    assert train_many(FROM_ZERO, optax.sgd(0.5), (X, Y), **options).diverged.all()


@pytest.mark.parametrize(
    "optimizer",
    [optax.lbfgs(), optax.MultiSteps(loss_ratio_adam(0.5, 2), 2)],
    ids=["line search", "MultiSteps"],
)
def test_optimisers_that_need_the_loss_on_plain_lists(optimizer):
    data = X.tolist(), (Y == 1).tolist()
    trained = train_many(FROM_ZERO, optimizer, data, seeds=[0], epochs=8, batch_size=40)
    assert trained.history["accuracy"][0, -1] > 0.85


def test_a_module_with_two_outputs_and_another_word_for_training():
    class Twofold(nn.Module):
        @nn.compact
        def __call__(self, x, is_training=False):
            return nn.BatchNorm(use_running_average=not is_training, momentum=0)(x), x

    options = {"seeds": [0], "epochs": 1, "batch_size": 40, "loss": lambda out, y: out[0] ** 2}
    trained = train_many(Twofold(), optax.sgd(0.1), (X, Y), **options)[0]
    mean = trained.variables["batch_stats"]["BatchNorm_0"]["mean"]
    np.testing.assert_allclose(mean, X.mean(axis=0), atol=1e-6)


def test_batches_are_drawn_on_the_device_by_a_function_traced_twice():
    traces = []

    def draw(key, shared, own):
        traces.append(1)
        x = jax.random.normal(key, (16, 1))
        return x, (own * x[:, 0] > shared).astype(jnp.int32)

    batches = Batches(draw, steps=5, shared=np.float32(0), per_run=np.tile([1.0, -1.0], 4))
    trained = train_many(FROM_ZERO, optax.sgd(1.0), batches, seeds=range(8), epochs=8)
    assert np.sign(trained.params["kernel"][:, 0, 1]).tolist() == [1, -1] * 4
    assert len(traces) == 2


def test_an_epoch_visits_every_example_of_its_own_run():
    rows = np.array([[9, 8, 7, 6, 5]])
    batches = shuffled(np.arange(10.0), -rows, 2, rows=rows, scaler=(np.ones(1), np.full(1, 2.0)))
    own = jax.tree.map(lambda leaf: leaf[0], batches.per_run)
    drawn = [batches.draw(t, batches.shared, own) for t in batches.tickets(jax.random.key(0), own)]
    x, y = map(np.concatenate, zip(*drawn, strict=True))
    assert len(y) == 6
    assert set(y) == set(-rows[0])
    np.testing.assert_allclose(x, (-y - 1) / 2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seeds": []}, "at least one seed"),
        ({"seeds": 3}, "list of integers"),
        ({"data": (X, Y[:, None])}, "one class number for each example"),
        ({"patience": 3}, "needs validation"),
        ({"data": (X, Y[1:])}, "one label for each input"),
        ({"hyperparams": {"learning_rate": 0.1}}, "give a function"),
        ({"optimizer": optax.sgd, "hyperparams": {"learning_rate": [1, 2, 3]}}, "each of the 2"),
    ],
)
def test_bad_arguments_are_named(changes, message):
    good = {"optimizer": optax.sgd(1), "data": (X, Y), "seeds": [0, 1], "epochs": 1}
    with pytest.raises(InputError, match=message):
        train_many(FROM_ZERO, **good | changes)
