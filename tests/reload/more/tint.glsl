vec3 tint(vec3 colour) { return colour{{.rgb|.bgr|.rgg}}; }
{{|const int SHADES = 3;}}
