#version 100
precision highp float;

// The depth, as a high byte and a low byte: macroquad cannot sample a depth buffer.
void main() {
    float depth = gl_FragCoord.z * 255.0;
    gl_FragColor = vec4(floor(depth) / 255.0, fract(depth), 0.0, 1.0);
}
