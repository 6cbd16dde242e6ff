struct Light { direction: vec4f }
