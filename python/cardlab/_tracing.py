"""Watching one forward pass of a PyTorch model, to learn its layers.

Each tensor that depends on the observations has a twin of codes, which name the row, layer and unit of its entries.
Whatever only moves entries about is then done to the twin too, and so needs no case of its own.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

Layer = dict[str, Any]
LAYER, ROW = 1 << 24, 1 << 44

MOVES = re.compile(
    "get|getitem|(view|reshape|expand)(_as)?|(un)?flatten|(un)?squeeze|permute|transpose|movedim|repeat(_interleave)?|"
    "tile|cat|concat(enate)?|h?stack|split|chunk|unbind|narrow|(index_)?select|gather|flip|roll"
)
COPIES = {"float", "to", "type", "type_as", "as_tensor", "contiguous", "clone", "detach", "cpu"}
MASKINGS = {"masked_fill", "where", "setitem", "add", "sub"}
ESCAPES = {"__bool__", "__int__", "__float__", "__index__", "__array__", "item", "tolist", "numpy"}
ALIASES = {"radd": "add", "iadd": "add", "isub": "sub", "rmul": "mul", "imul": "mul", "truediv": "div", "idiv": "div"}
SOFTMAXES = ("softmax", "log_softmax")


def _tensors(thing: object) -> Iterator[Tensor]:
    if isinstance(thing, Tensor):
        yield thing
    elif isinstance(thing, list | tuple | dict):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from _tensors(part)


def _swapped(thing: Any, swap: Callable[[Tensor], Tensor]) -> Any:  # noqa: ANN401
    if isinstance(thing, list | tuple) and any(True for _ in _tensors(thing)):
        return type(thing)(_swapped(part, swap) for part in thing)
    if isinstance(thing, dict):
        return {key: _swapped(part, swap) for key, part in thing.items()}
    return swap(thing) if isinstance(thing, Tensor) else thing


class Unsupported(Exception):
    """It matters only if the logits depend on the result, which a critic's do not."""


@dataclass
class Call:
    name: str
    function: Callable[..., Any]
    positional: Sequence[Any]
    named: Mapping[str, Any]

    def argument(self, place: int, name: str, default: object = None) -> Any:  # noqa: ANN401
        return self.positional[place] if place < len(self.positional) else self.named.get(name, default)


class Tracer(TorchFunctionMode):  # type: ignore[misc, unused-ignore]
    def __init__(self, model: nn.Module, observations: Tensor, masks: Tensor) -> None:
        super().__init__()
        self.rows = len(observations)
        self.layers: list[Layer] = [{"op": "observation", "of": []}]
        self.widths = [observations.shape[1]]
        self.weights: dict[str, Tensor] = {}
        # By id. Each keeps its tensor alive, so that no other gets that id.
        self.twins = {id(observations): (observations, self._codes(0, observations.shape))}
        self.from_masks = {id(masks): masks}
        self.names = {id(tensor): name for name, tensor in [*model.named_parameters(), *model.named_buffers()]}
        self.places: list[str] = []
        for name, module in model.named_modules():
            place = f"{type(module).__name__} {name!r}" if name else type(module).__name__
            module.register_forward_pre_hook(lambda *_, place=place: self.places.append(place))
            module.register_forward_hook(self._leave)

    def _leave(self, *_: object) -> None:
        self.places.pop()

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> object:
        kwargs = dict(kwargs or {})
        name = getattr(function, "__name__", str(function))
        inputs = list(_tensors([args, kwargs]))
        # `zeros_like` and `new_zeros` take only a shape from their tensor.
        is_traced = any(id(tensor) in self.twins for tensor in inputs) and not re.fullmatch(r".*_like|new_.*", name)
        has_masks = any(id(tensor) in self.from_masks for tensor in inputs)
        what = f"`{name}` in {self.places[-1] if self.places else 'a hook'}"
        if (is_traced or has_masks) and name in ESCAPES:
            raise ValueError(f"cardlab cannot run {what}, which takes values out of PyTorch")
        # A constant that is changed in place is needed as it was.
        is_in_place = re.fullmatch(r"\w*[^_]_|__i(add|sub|mul)__", name) and args
        is_overwritten = is_in_place and is_traced and id(args[0]) not in self.twins
        before = [args[0].clone(), *args[1:]] if is_overwritten else args
        result = function(*args, **kwargs)
        outputs = list(_tensors(args[0] if name == "__setitem__" else result))
        if not is_traced:
            self.from_masks |= {id(tensor): tensor for tensor in outputs if has_masks}
        elif outputs:
            call = Call(ALIASES.get(name.strip("_"), name.strip("_")), function, before, kwargs)
            try:
                twins = [self._unmasked(call, outputs[0])] if has_masks else self._follow(call, outputs)
            except Unsupported as why:
                refusal = {"op": "refused", "of": [], "what": f"{what}{why}"}
                twins = [self._add(refusal, tensor.shape) for tensor in outputs]
            self.twins |= {id(tensor): (tensor, twin) for tensor, twin in zip(outputs, twins, strict=True)}
        return result

    def _twin(self, tensor: object) -> Tensor:
        if id(tensor) not in self.twins:
            raise Unsupported(" on a constant")
        return self.twins[id(tensor)][1]

    def _codes(self, layer: int, shape: torch.Size) -> Tensor:
        entries, width = torch.arange(shape.numel()), max(shape.numel() // self.rows, 1)
        return (entries // width * ROW + layer * LAYER + entries % width).reshape(shape)

    def _add(self, layer: Layer, shape: torch.Size) -> Tensor:
        self.layers.append(layer)
        self.widths.append(shape.numel() // self.rows)
        return self._codes(len(self.layers) - 1, shape)

    def _layer_of(self, codes: Tensor) -> int:
        """The number of a layer whose result is just these entries."""
        sources: list[int] = (codes % ROW // LAYER).unique().tolist()
        if refused := [source for source in sources if self.layers[source]["op"] == "refused"]:
            return refused[0]
        if codes.numel() == 0 or codes.numel() % self.rows:
            raise Unsupported(" across the rows of a batch")
        by_row = codes.reshape(self.rows, -1) - torch.arange(self.rows)[:, None] * ROW
        row = by_row[0]
        if not (by_row == row).all() or row.max() >= ROW:
            raise Unsupported(" across the rows of a batch")
        if torch.equal(row, sources[0] * LAYER + torch.arange(self.widths[sources[0]])):
            return sources[0]
        widths = torch.tensor([width * (number in sources) for number, width in enumerate(self.widths)])
        units = (widths.cumsum(0) - widths)[row // LAYER] + row % LAYER
        self._add({"op": "select", "of": sources, "units": units.tolist()}, codes.shape)
        return len(self.layers) - 1

    def _keep(self, tensor: Tensor | None) -> str | None:
        if tensor is None:
            return None
        if id(tensor) in self.twins:
            raise Unsupported(" with weights that depend on the observation")
        name: str = self.names.get(id(tensor), f"constant.{len(self.weights)}")
        self.weights[name] = tensor
        return name

    def _apply(self, op: str, codes: Tensor, shape: torch.Size | None = None, **fields: object) -> Tensor:
        stored = {key: self._keep(it) if isinstance(it, Tensor) else it for key, it in fields.items()}
        return self._add({"op": op, "of": self._layer_of(codes), **stored}, shape or codes.shape)

    def _affine(self, codes: Tensor, **constants: Tensor | float | None) -> Tensor:
        def for_a_row(constant: Tensor | float) -> Tensor:
            tensor = torch.as_tensor(constant)
            if tensor.dim() < codes.dim() and tensor.shape == codes.shape[codes.dim() - tensor.dim() :]:
                return tensor
            return tensor.expand(codes.shape).reshape(self.rows, -1)[0]

        given = {key: for_a_row(constant) for key, constant in constants.items() if constant is not None}
        return self._apply("affine", codes, None, **given) if given else codes

    def _unmasked(self, call: Call, output: Tensor) -> Tensor:
        """Illegal actions are left out anyway. The check of the file shows that nothing else was done."""
        traced = [it for it in _tensors([call.positional, dict(call.named)]) if id(it) in self.twins]
        if call.name not in MASKINGS or traced[0].shape != output.shape:
            raise Unsupported(" on the masks, which may only rule actions out")
        return self._twin(traced[0])

    def _follow(self, call: Call, outputs: list[Tensor]) -> list[Tensor]:
        """The twins of a call's outputs."""
        name, shape, first = call.name, outputs[0].shape, call.argument(0, "input")
        if not all(output.is_floating_point() for output in outputs):
            raise Unsupported(", which gives no floats")
        if MOVES.fullmatch(name):
            arguments = [list(call.positional), dict(call.named)]
            if any(id(it) in self.twins and not it.is_floating_point() for it in _tensors(arguments)):
                raise Unsupported(" at places that depend on the observation")
            positional, named = _swapped(arguments, lambda it: self._twin(it) if it.is_floating_point() else it)
            return list(_tensors(call.function(*positional, **named)))
        if name in ("add", "sub", "rsub", "mul", "div", "neg") and set(call.named) <= {"input", "other"}:
            return [self._arithmetic(name, first, call.argument(1, "other"), shape)]
        codes = self._twin(first)
        if name in COPIES or (name == "dropout" and not call.argument(2, "training", True)):
            return [codes]
        if function := _activation(call):
            return [self._apply("activation", codes, function=function)]
        if name == "linear":
            weight, bias = call.argument(1, "weight"), call.argument(2, "bias")
            return [self._apply("linear", codes, shape, weight=weight, bias=bias)]
        if name in ("matmul", "mm") and id(other := call.argument(1, "other")) not in self.twins and other.dim() == 2:
            return [self._apply("linear", codes, shape, weight=other.T)]
        if name in ("layer_norm", "rms_norm"):
            return [self._normalize(call, codes)]
        if name == "batch_norm" and codes.dim() == 2 and not call.argument(5, "training"):
            variance, epsilon = call.argument(2, "running_var"), call.argument(7, "eps", 1e-5)
            codes = self._affine(codes, bias=-call.argument(1, "running_mean"))
            codes = self._affine(codes, weight=(variance + epsilon).rsqrt())
            return [self._affine(codes, weight=call.argument(3, "weight"), bias=call.argument(4, "bias"))]
        if name in SOFTMAXES and codes.dim() == 2 and call.argument(1, "dim") in (None, 1, -1):
            return [self._apply(name, codes, what=f"`{name}` in {self.places[-1]}, but as the last step")]
        raise Unsupported("")

    def _arithmetic(self, name: str, first: Any, second: Any, shape: torch.Size) -> Tensor:  # noqa: ANN401
        if name == "neg":
            name, second = "mul", -1.0
        if name == "rsub":
            name, first, second = "sub", second, first
        left, right = (self._twin(it).expand(shape) if id(it) in self.twins else None for it in (first, second))
        if name == "div":
            if right is not None:
                raise Unsupported(" by what depends on the observation")
            name, second = "mul", 1 / second
        if name == "sub" and right is None:
            second = -second
        elif name == "sub" and right is not None:
            right = self._affine(right, weight=-1.0)
        if left is not None and right is not None:
            of = [self._layer_of(left), self._layer_of(right)]
            return self._add({"op": "multiply" if name == "mul" else "add", "of": of}, shape)
        codes, constant = (right, first) if left is None else (left, second)
        return self._affine(codes, **{"weight" if name == "mul" else "bias": constant})

    def _normalize(self, call: Call, codes: Tensor) -> Tensor:
        is_centred = call.name == "layer_norm"
        group = torch.Size(call.argument(1, "normalized_shape")).numel()
        epsilon = call.argument(4, "eps", 1e-5) if is_centred else call.argument(3, "eps")
        epsilon = torch.finfo(torch.float32).eps if epsilon is None else epsilon
        codes = self._apply("normalize", codes, group=group, epsilon=epsilon, centred=is_centred)
        bias = call.argument(3, "bias") if is_centred else None
        return self._affine(codes, weight=call.argument(2, "weight"), bias=bias)

    def finish(self, output: Tensor) -> tuple[list[Layer], dict[str, Tensor], bool]:
        """The layers that lead to `output`, their weights, and whether it holds probabilities in place of logits."""
        try:
            last = self._layer_of(self._twin(output))
        except Unsupported as why:
            raise ValueError(f"cardlab cannot run a model whose output is worked out{why}") from None
        is_probability = self.layers[last]["op"] == "softmax"
        while self.layers[last]["op"] in SOFTMAXES:
            last = self.layers[last]["of"]
        needed = {0, last}
        for number in range(last, 0, -1):
            of = self.layers[number]["of"]
            needed |= set(of if isinstance(of, list) else [of]) if number in needed else set()
        numbers = {old: new for new, old in enumerate(sorted(needed))}
        layers = []
        for layer in (self.layers[number] for number in sorted(needed - {0})):
            if "what" in layer:
                raise ValueError(f"cardlab cannot run {layer['what']}. A cardlab.Policy can play any model")
            of = layer["of"]
            layers.append(layer | {"of": [numbers[it] for it in of] if isinstance(of, list) else numbers[of]})
        names = {layer.get(key) for layer in layers for key in ("weight", "bias")}
        return layers, {name: tensor for name, tensor in self.weights.items() if name in names}, is_probability


def _activation(call: Call) -> object:
    """As the file names it, or None."""
    if call.name == "leaky_relu":
        return {"leaky_relu": call.argument(1, "negative_slope", 0.01)}
    if call.name == "elu":
        return {"elu": call.argument(1, "alpha", 1.0)}
    if call.name == "gelu" and call.argument(1, "approximate") == "tanh":
        return "gelu_tanh"
    return call.name if call.name in ("relu", "sigmoid", "tanh", "silu", "gelu") else None
