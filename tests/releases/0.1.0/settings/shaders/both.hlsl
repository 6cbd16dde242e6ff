float4 Place(float4 at : POSITION) : SV_Position { return at; }
float4 Paint() : SV_Target { return 1; }
