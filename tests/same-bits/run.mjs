// Prints the report of the wasm module whose path is the first argument.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const start = instance.exports.same_bits_report();
const bytes = new Uint8Array(instance.exports.memory.buffer, start);
process.stdout.write(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
