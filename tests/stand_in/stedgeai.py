#!/usr/bin/env python3
"""A stand-in for ST's compiler, and a writer of made-up networks in the form that it writes them.

As a program it reads the profile and pools that it is given. $STAND_IN is a JSON object: `contract`
is the path of the model's contract, `log` a file for its arguments, and `fault` what to do wrong.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

BANK = 448 * 1024
INPUT = {"dtype": "int8", "shape": [1, 32, 32, 1], "scale": 0.5, "zero_point": -128}
OUTPUT = {"dtype": "int8", "shape": [1, 4], "scale": 0.00390625, "zero_point": -128}


def address(value):
    return f"{{(unsigned char *)(0x{value:08x}UL) /* Equivalent hex address = 0x{value:08x}UL */}}"


def size_of(tensor):
    size = 1
    for dimension in tensor["shape"]:
        size *= dimension
    return size


@dataclass
class Network:
    """Fit for the board, unless a field is changed. Each epoch is a kind and an operator."""

    activations: int = 0x242E0000
    activation_bytes: int = 20480
    weights: int = 0x24350000
    weights_bytes: int = 4096
    weights_pool_bytes: int = BANK
    weights_file: str = "AXISRAM6"
    cacheable: bool = False
    controller: bool = False
    software_elements: int = 4
    input: dict = field(default_factory=lambda: INPUT)
    output: dict = field(default_factory=lambda: OUTPUT)
    epochs: tuple = (
        ("hybrid", "Cast"),
        ("pure_hw", "Conv"),
        ("pure_hw", "Gemm"),
        ("pure_sw", "Softmax"),
    )

    def pools(self):
        rows = [
            ("AXISRAM5", self.activations, BANK, self.activation_bytes, "READ_WRITE", False),
            (self.weights_file, self.weights, self.weights_pool_bytes - 8, self.weights_bytes)
            + ("READ_ONLY", self.cacheable),
            ("AXISRAM3", self.activations & 0xF0000000 | 0x4200000, BANK, 0, "READ_WRITE", False),
            ("ALL", self.activations & 0xF0000000 | 0x4100000, 2883576, 2000000, "vpool", False),
        ]
        for index, (name, start, size, used, rights, cached) in enumerate(rows):
            yield f"/* global pool {index} is {f'{used / 1024:.2f} KB' if used else '?'} */"
            yield (
                f"/* index={index} file postfix={name} name=pool{name} offset=0x{start:08x}"
                f"  absolute_mode size={size} {rights} cacheable={'ON' if cached else 'OFF'} */"
            )

    def descriptor(self, name, base, size, cacheable):
        flags = ".cacheable = 1,\n.cache_allocate = 1,\n" if cacheable else ""
        return (
            f"static const LL_Streng_TensorInitTypeDef {name} = {{\n.dir = 0,\n{flags}"
            f".addr_base = {address(base)},\n.offset_start = 0,\n.offset_end = {size},\n"
            f".offset_limit = {size + 64},\n}};"
        )

    def functions(self):
        for number, (kind, operator) in enumerate(self.epochs, 1):
            if kind == "pure_hw" and self.controller:
                continue
            yield f"static void LL_ATON_End_EpochBlock_{number}(const void *epoch_block)\n{{"
            yield f"/* kind={operator} node={operator}_{number} */"
            if kind == "pure_hw":
                yield self.descriptor("weights", self.weights, self.weights_bytes, self.cacheable)
                yield self.descriptor("data", self.activations, self.activation_bytes, False)
            else:
                place = f"ATON_LIB_PHYSICAL_TO_VIRTUAL_ADDR(0x{self.activations:08x}UL + 32)"
                yield f"info = {{ .input.dim.num_elem = {self.software_elements}, .at = {place} }};"
            yield "}"

    def schedule(self):
        yield "const EpochBlock_ItemTypeDef *LL_ATON_EpochBlockItems_network(void) {"
        yield "static const EpochBlock_ItemTypeDef ll_atonn_rt_epoch_block_array[] = {"
        for number, (kind, _) in enumerate(self.epochs, 1):
            blob = " | EpochBlock_Flags_blob" if kind == "pure_hw" and self.controller else ""
            yield f"{{\n.wait_mask = 0x34200000,\n.flags = EpochBlock_Flags_{kind}{blob},"
            yield f"#ifdef LL_ATON_EB_DBG_INFO\n.epoch_num = {number},\n#endif // a comment\n}},"
        yield "{\n.flags = EpochBlock_Flags_last_eb,\n},\n};\n}"

    def buffers(self, side, tensor, others=()):
        yield f"const LL_Buffer_InfoTypeDef *LL_ATON_{side}_Buffers_Info_network(void)\n{{"
        yield f"static const uint32_t shape[] = {{ {', '.join(map(str, tensor['shape']))} }};"
        yield f"static const float scale[] = {{ {tensor['scale']:.15g} }};"
        yield f"static const int16_t zero[] = {{ {tensor['zero_point']} }};"
        yield "static const LL_Buffer_InfoTypeDef buff_info[] = {"
        for name, base, size, is_param in [(side, self.activations, size_of(tensor), 0), *others]:
            yield (
                f'{{\n.name = "{name}",\n.addr_base = {address(base)},\n.offset_start = 0,\n'
                f".offset_end = {size},\n.is_param = {is_param},\n.mem_shape = shape,\n"
                f".type = DataType_{tensor['dtype'].upper()},\n.nbits = 8,\n.scale = scale,\n"
                ".offset = zero,\n},"
            )
        yield "{\n.name = NULL,\n}\n};\n}"

    def source(self):
        lines = [
            '/* GIT_DESCRIPTION "stand-in" */',
            "#if LL_ATON_VERSION_MAJOR != 1 || LL_ATON_VERSION_MINOR != 1"
            " || LL_ATON_VERSION_MICRO != 3 || LL_ATON_VERSION_DEV != 275\n#endif",
            *self.pools(),
            *self.functions(),
            *self.schedule(),
            *self.buffers("Input", self.input, [("kernel", self.weights, self.weights_bytes, 1)]),
            *self.buffers("Output", self.output),
        ]
        return "\n".join(lines) + "\n"

    def blob(self):
        return bytes(i * 7 % 256 for i in range(self.weights_bytes))

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "network.c").write_text(self.source())
        (folder / f"network_atonbuf.{self.weights_file}.raw").write_bytes(self.blob())
        if self.controller:
            words = f"0x{self.activations:08x}5c000042UL, 0x{self.weights:08x}5c000042UL"
            (folder / "network_ecblobs.h").write_text(f"const uint64_t blob[] = {{ {words} }};")
        return folder


def network_for(pools, contract):
    constant = next(pool for pool in pools if "constants_preferred" in pool["prop"])
    scratch = next(pool for pool in pools if pool is not constant)
    return Network(
        activations=int(scratch["offset"]["value"], 16),
        weights=int(constant["offset"]["value"], 16),
        weights_pool_bytes=int(constant["size"]["value"]) * 1024,
        weights_file=constant["fname"],
        cacheable=constant["prop"].get("cacheable") == "CACHEABLE_ON",
        input=contract["input"],
        output=contract["output"],
    )


def main():
    orders = json.loads(os.environ["STAND_IN"])
    with open(orders["log"], "a") as log:
        print(json.dumps(sys.argv[1:]), file=log)
    options = dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
    name, profiles = options["--st-neural-art"].split("@")
    profile = json.loads(Path(profiles).read_text())["Profiles"][name]
    pools = json.loads(Path(profile["memory_pool"]).read_text())["memory"]["mempools"]
    assert Path(options["--model"]).read_bytes()[4:8] == b"TFL3"
    network = network_for(pools, json.loads(Path(orders["contract"]).read_text()))

    fault, output = orders.get("fault"), Path(options["--output"])
    if fault == "crash":
        sys.exit("\033[31mE102(CliArgumentError): no room\033[0m")
    if fault == "default pools":
        network.activations, network.weights, network.cacheable = 0x342E0000, 0x71000000, True
    if fault == "software":
        network.epochs += (("pure_sw", "Conv"),)
    if fault == "large":
        network.weights_bytes = 1 << 20
    if fault == "too large":
        network.weights_bytes = 1344 * 1024 + 1
    network.write(output)
    if fault == "cpu code":
        (output / "network.c").write_text("ai_i32 ai_network_run(ai_handle network);\n")
    if fault == "no blob":
        next(output.glob("*.raw")).unlink()


if __name__ == "__main__":
    main()
