#version 100
precision highp float;

varying vec3 point;
varying vec2 uv;
varying vec3 paint;
varying vec4 facing;

uniform highp sampler2D ShadowMap;
uniform mat4 ShadowMatrix;
uniform float ShadowTexels;
uniform vec3 Eye;
uniform vec3 ToSun;
uniform vec3 Horizon;
uniform float BeltShift;

// A surface is tested this far off itself, in metres, so that it does not shadow itself.
const float SHADOW_LIFT = 0.055;

float is_lit(vec2 texel, float depth) {
    vec2 bytes = floor(texture2D(ShadowMap, (texel + 0.5) / ShadowTexels).rg * 255.0 + 0.5);
    return step(depth * 255.0, bytes.x + bytes.y / 255.0);
}

// A smooth average of three by three texels. It fades out at the edge of the map.
float sunlight(vec3 normal) {
    vec3 at = (ShadowMatrix * vec4(point + (normal + ToSun) * SHADOW_LIFT, 1.0)).xyz;
    vec2 place = (at.xy * 0.5 + 0.5) * ShadowTexels;
    vec2 texel = floor(place);
    vec2 part = place - texel;
    float lit = 0.0;
    for (int x = -1; x <= 1; x++) {
        for (int y = -1; y <= 1; y++) {
            vec2 offset = vec2(x, y);
            vec2 weight = clamp(1.5 - abs(offset + 0.5 - part), 0.0, 1.0);
            lit += weight.x * weight.y * is_lit(texel + offset, at.z * 0.5 + 0.5);
        }
    }
    return mix(lit / 4.0, 1.0, smoothstep(0.85, 1.0, max(abs(at.x), max(abs(at.y), abs(at.z)))));
}

// The paint under its pattern (see `Pattern`). A pixel covers about `blur` metres here.
vec3 surface(float blur) {
    if (facing.w > 4.5) {
        float ripple = sin(uv.x * 4.0 + 1.5 * sin(uv.y * 2.3)) * sin(uv.y * 3.1 + sin(uv.x * 1.7));
        return paint + 0.12 * smoothstep(0.4, 0.9, ripple);
    }
    if (facing.w > 3.5) {
        return paint;
    }
    if (facing.w > 2.5) {
        float edge = max(abs(uv.x), abs(uv.y));
        float frame = smoothstep(0.76 - blur, 0.78 + blur, edge);
        float brace = 1.0 - smoothstep(0.14 - blur, 0.16 + blur, abs(uv.x - uv.y));
        return paint * mix(1.0, 0.78, max(frame, brace));
    }
    if (facing.w > 1.5) {
        float wave = abs(fract(uv.x + abs(uv.y) * 0.6 - BeltShift) - 0.5);
        float arrow = 1.0 - smoothstep(0.1 - blur, 0.1 + blur, wave);
        return mix(paint, vec3(0.96, 0.77, 0.27), arrow * step(abs(uv.y), 0.6) * step(0.5, facing.y));
    }
    if (facing.w > 0.5) {
        vec2 cell = 0.5 - abs(fract(uv) - 0.5);
        float line = 1.0 - smoothstep(0.0, 0.015 + blur, min(cell.x, cell.y));
        float check = mod(floor(uv.x) + floor(uv.y), 2.0);
        return paint * (1.0 - (0.2 * line + 0.05 * check) / (1.0 + 12.0 * blur));
    }
    return paint;
}

void main() {
    // Meshes have two sides.
    vec3 normal = normalize(facing.xyz) * (gl_FrontFacing ? 1.0 : -1.0);
    float range = length(Eye - point);
    float toward_eye = max(dot(normal, Eye - point) / range, 0.0);
    vec3 colour = surface(0.001 * range / max(toward_eye, 0.05));

    vec3 sky = mix(vec3(0.3, 0.27, 0.26), vec3(0.33, 0.39, 0.52), normal.y * 0.5 + 0.5);
    // A little light comes from the eye, so that rooms with no sun keep their shape.
    vec3 light = sky + 0.18 * toward_eye;
    light += vec3(0.8, 0.7, 0.53) * max(dot(normal, ToSun), 0.0) * sunlight(normal);
    colour *= pow(light, vec3(0.52));

    float haze = 1.0 - exp(-max(range - 18.0, 0.0) * 0.007);
    float alpha = facing.w > 4.5 ? 0.55 : facing.w > 3.5 ? 0.2 : 1.0;
    gl_FragColor = vec4(mix(colour, Horizon, haze), alpha);
}
