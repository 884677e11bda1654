#version 100
precision highp float;

attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;

uniform mat4 Projection;

varying vec3 point;
varying vec2 uv;
varying vec3 paint;
varying vec4 facing; // the normal, and the pattern's number

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    point = position;
    uv = texcoord;
    paint = color0.rgb / 255.0;
    facing = normal;
}
