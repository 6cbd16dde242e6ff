//! What Vulkan asks of a device for each SPIR-V capability and extension, as the registry
//! (`vk.xml`, version 1.4.341) has it.
//!
//! A row's needs are words: a version, an extension, a subgroup operation, or a member of one of
//! [`STRUCTS`]. `a|b` is either of two members. Where a core version and an extension both
//! provide a feature, the row asks for the version, up to 1.3.

/// By the name that a capability prints as.
#[rustfmt::skip]
pub(super) const CAPABILITIES: &[(&str, &str)] = &[
    ("AtomicFloat16AddEXT", "VK_EXT_shader_atomic_float2 shaderBufferFloat16AtomicAdd|shaderSharedFloat16AtomicAdd"),
    ("AtomicFloat16MinMaxEXT", "VK_EXT_shader_atomic_float2 shaderBufferFloat16AtomicMinMax|shaderSharedFloat16AtomicMinMax"),
    ("AtomicFloat16VectorNV", "VK_NV_shader_atomic_float16_vector shaderFloat16VectorAtomics"),
    ("AtomicFloat32AddEXT", "VK_EXT_shader_atomic_float shaderBufferFloat32AtomicAdd|shaderSharedFloat32AtomicAdd|shaderImageFloat32AtomicAdd"),
    ("AtomicFloat32MinMaxEXT", "VK_EXT_shader_atomic_float2 shaderBufferFloat32AtomicMinMax|shaderSharedFloat32AtomicMinMax|shaderImageFloat32AtomicMinMax"),
    ("AtomicFloat64AddEXT", "VK_EXT_shader_atomic_float shaderBufferFloat64AtomicAdd|shaderSharedFloat64AtomicAdd"),
    ("AtomicFloat64MinMaxEXT", "VK_EXT_shader_atomic_float2 shaderBufferFloat64AtomicMinMax|shaderSharedFloat64AtomicMinMax"),
    ("BFloat16CooperativeMatrixKHR", "VK_KHR_shader_bfloat16 shaderBFloat16CooperativeMatrix"),
    ("BFloat16DotProductKHR", "VK_KHR_shader_bfloat16 shaderBFloat16DotProduct"),
    ("BFloat16TypeKHR", "VK_KHR_shader_bfloat16 shaderBFloat16Type"),
    ("ClipDistance", "shaderClipDistance"),
    ("ComputeDerivativeGroupLinearKHR", "computeDerivativeGroupLinear"),
    ("ComputeDerivativeGroupQuadsKHR", "computeDerivativeGroupQuads"),
    ("CooperativeMatrixBlockLoadsNV", "VK_NV_cooperative_matrix2 cooperativeMatrixBlockLoads"),
    ("CooperativeMatrixConversionsNV", "VK_NV_cooperative_matrix2 cooperativeMatrixConversions"),
    ("CooperativeMatrixKHR", "VK_KHR_cooperative_matrix cooperativeMatrix"),
    ("CooperativeMatrixNV", "VK_NV_cooperative_matrix cooperativeMatrix"),
    ("CooperativeMatrixPerElementOperationsNV", "VK_NV_cooperative_matrix2 cooperativeMatrixPerElementOperations"),
    ("CooperativeMatrixReductionsNV", "VK_NV_cooperative_matrix2 cooperativeMatrixReductions"),
    ("CooperativeMatrixTensorAddressingNV", "VK_NV_cooperative_matrix2 cooperativeMatrixTensorAddressing"),
    ("CooperativeVectorNV", "VK_NV_cooperative_vector cooperativeVector"),
    ("CooperativeVectorTrainingNV", "VK_NV_cooperative_vector cooperativeVectorTraining"),
    ("CoreBuiltinsARM", "VK_ARM_shader_core_builtins shaderCoreBuiltins"),
    ("CullDistance", "shaderCullDistance"),
    ("DemoteToHelperInvocation", "shaderDemoteToHelperInvocation"),
    ("DenormFlushToZero", "shaderDenormFlushToZeroFloat16|shaderDenormFlushToZeroFloat32|shaderDenormFlushToZeroFloat64"),
    ("DenormPreserve", "shaderDenormPreserveFloat16|shaderDenormPreserveFloat32|shaderDenormPreserveFloat64"),
    ("DerivativeControl", ""),
    ("DescriptorHeapEXT", "VK_EXT_descriptor_heap descriptorHeap"),
    ("DeviceGroup", "1.1"),
    ("DotProduct", "shaderIntegerDotProduct"),
    ("DotProductInput4x8Bit", "shaderIntegerDotProduct"),
    ("DotProductInput4x8BitPacked", "shaderIntegerDotProduct"),
    ("DotProductInputAll", "shaderIntegerDotProduct"),
    ("DrawParameters", "shaderDrawParameters"),
    ("ExpectAssumeKHR", "VK_KHR_shader_expect_assume shaderExpectAssume"),
    ("FMAKHR", "VK_KHR_shader_fma shaderFmaFloat16|shaderFmaFloat32|shaderFmaFloat64"),
    ("Float16", "shaderFloat16"),
    ("Float64", "shaderFloat64"),
    ("Float8CooperativeMatrixEXT", "VK_EXT_shader_float8 shaderFloat8CooperativeMatrix"),
    ("Float8EXT", "VK_EXT_shader_float8 shaderFloat8"),
    ("FloatControls2", "VK_KHR_shader_float_controls2 shaderFloatControls2"),
    ("FragmentBarycentricKHR", "fragmentShaderBarycentric"),
    ("FragmentDensityEXT", "VK_EXT_fragment_density_map fragmentDensityMap"),
    ("FragmentFullyCoveredEXT", "VK_EXT_conservative_rasterization"),
    ("FragmentMaskAMD", "VK_AMD_shader_fragment_mask"),
    ("FragmentShaderPixelInterlockEXT", "VK_EXT_fragment_shader_interlock fragmentShaderPixelInterlock"),
    ("FragmentShaderSampleInterlockEXT", "VK_EXT_fragment_shader_interlock fragmentShaderSampleInterlock"),
    ("FragmentShaderShadingRateInterlockEXT", "VK_EXT_fragment_shader_interlock fragmentShaderShadingRateInterlock"),
    ("FragmentShadingRateKHR", "VK_KHR_fragment_shading_rate pipelineFragmentShadingRate|primitiveFragmentShadingRate|attachmentFragmentShadingRate"),
    ("Geometry", "geometryShader"),
    ("GeometryPointSize", "shaderTessellationAndGeometryPointSize"),
    ("GeometryShaderPassthroughNV", "VK_NV_geometry_shader_passthrough"),
    ("GeometryStreams", "VK_EXT_transform_feedback geometryStreams"),
    ("GraphARM", "VK_ARM_data_graph dataGraph"),
    ("GroupNonUniform", "VK_SUBGROUP_FEATURE_BASIC_BIT"),
    ("GroupNonUniformArithmetic", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"),
    ("GroupNonUniformBallot", "VK_SUBGROUP_FEATURE_BALLOT_BIT"),
    ("GroupNonUniformClustered", "VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
    ("GroupNonUniformPartitionedEXT", "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_EXT"),
    ("GroupNonUniformQuad", "VK_SUBGROUP_FEATURE_QUAD_BIT"),
    ("GroupNonUniformRotateKHR", "VK_KHR_shader_subgroup_rotate shaderSubgroupRotate"),
    ("GroupNonUniformShuffle", "VK_SUBGROUP_FEATURE_SHUFFLE_BIT"),
    ("GroupNonUniformShuffleRelative", "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"),
    ("GroupNonUniformVote", "VK_SUBGROUP_FEATURE_VOTE_BIT"),
    ("Image1D", ""),
    ("ImageBuffer", ""),
    ("ImageCubeArray", "imageCubeArray"),
    ("ImageFootprintNV", "VK_NV_shader_image_footprint imageFootprint"),
    ("ImageGatherBiasLodAMD", "VK_AMD_texture_gather_bias_lod"),
    ("ImageGatherExtended", "shaderImageGatherExtended"),
    ("ImageMSArray", "shaderStorageImageMultisample"),
    ("ImageQuery", ""),
    ("ImageReadWriteLodAMD", "VK_AMD_shader_image_load_store_lod"),
    ("InputAttachment", ""),
    ("InputAttachmentArrayDynamicIndexing", "shaderInputAttachmentArrayDynamicIndexing"),
    ("InputAttachmentArrayNonUniformIndexing", "shaderInputAttachmentArrayNonUniformIndexing"),
    ("Int16", "shaderInt16"),
    ("Int64", "shaderInt64"),
    ("Int64Atomics", "shaderBufferInt64Atomics|shaderSharedInt64Atomics"),
    ("Int64ImageEXT", "VK_EXT_shader_image_atomic_int64 shaderImageInt64Atomics"),
    ("Int8", "shaderInt8"),
    ("IntegerFunctions2INTEL", "VK_INTEL_shader_integer_functions2 shaderIntegerFunctions2"),
    ("InterpolationFunction", "sampleRateShading"),
    ("LongVectorEXT", "VK_EXT_shader_long_vector longVector"),
    ("Matrix", ""),
    ("MeshShadingEXT", "VK_EXT_mesh_shader"),
    ("MeshShadingNV", "VK_NV_mesh_shader"),
    ("MinLod", "shaderResourceMinLod"),
    ("MultiView", "multiview"),
    ("MultiViewport", "multiViewport"),
    ("PerViewAttributesNV", "VK_NVX_multiview_per_view_attributes"),
    ("PhysicalStorageBufferAddresses", "bufferDeviceAddress"),
    ("PushConstantBanksNV", "VK_NV_push_constant_bank pushConstantBank"),
    ("QuadControlKHR", "VK_KHR_shader_quad_control shaderQuadControl"),
    ("RawAccessChainsNV", "VK_NV_raw_access_chains shaderRawAccessChains"),
    ("RayCullMaskKHR", "VK_KHR_ray_tracing_maintenance1 rayTracingMaintenance1"),
    ("RayQueryKHR", "VK_KHR_ray_query rayQuery"),
    ("RayQueryPositionFetchKHR", "VK_KHR_ray_tracing_position_fetch rayTracingPositionFetch"),
    ("RayTracingClusterAccelerationStructureNV", "VK_NV_cluster_acceleration_structure clusterAccelerationStructure"),
    ("RayTracingKHR", "VK_KHR_ray_tracing_pipeline rayTracingPipeline"),
    ("RayTracingLinearSweptSpheresGeometryNV", "VK_NV_ray_tracing_linear_swept_spheres linearSweptSpheres"),
    ("RayTracingMotionBlurNV", "VK_NV_ray_tracing_motion_blur rayTracingMotionBlur"),
    ("RayTracingNV", "VK_NV_ray_tracing"),
    ("RayTracingOpacityMicromapEXT", "VK_EXT_opacity_micromap"),
    ("RayTracingPositionFetchKHR", "VK_KHR_ray_tracing_position_fetch rayTracingPositionFetch"),
    ("RayTracingSpheresGeometryNV", "VK_NV_ray_tracing_linear_swept_spheres spheres"),
    ("RayTraversalPrimitiveCullingKHR", ""),
    ("ReplicatedCompositesEXT", "VK_EXT_shader_replicated_composites shaderReplicatedComposites"),
    ("RoundingModeRTE", "shaderRoundingModeRTEFloat16|shaderRoundingModeRTEFloat32|shaderRoundingModeRTEFloat64"),
    ("RoundingModeRTZ", "shaderRoundingModeRTZFloat16|shaderRoundingModeRTZFloat32|shaderRoundingModeRTZFloat64"),
    ("RuntimeDescriptorArray", "runtimeDescriptorArray"),
    ("SampleMaskOverrideCoverageNV", "VK_NV_sample_mask_override_coverage"),
    ("SampleMaskPostDepthCoverage", "VK_EXT_post_depth_coverage"),
    ("SampleRateShading", "sampleRateShading"),
    ("Sampled1D", ""),
    ("SampledBuffer", ""),
    ("SampledCubeArray", "imageCubeArray"),
    ("SampledImageArrayDynamicIndexing", "shaderSampledImageArrayDynamicIndexing"),
    ("SampledImageArrayNonUniformIndexing", "shaderSampledImageArrayNonUniformIndexing"),
    ("Shader", ""),
    ("Shader64BitIndexingEXT", "VK_EXT_shader_64bit_indexing shader64BitIndexing"),
    ("ShaderClockKHR", "VK_KHR_shader_clock shaderSubgroupClock|shaderDeviceClock"),
    ("ShaderEnqueueAMDX", "VK_AMDX_shader_enqueue shaderEnqueue"),
    ("ShaderInvocationReorderEXT", "VK_EXT_ray_tracing_invocation_reorder"),
    ("ShaderInvocationReorderNV", "VK_NV_ray_tracing_invocation_reorder"),
    ("ShaderLayer", "shaderOutputLayer"),
    ("ShaderNonUniform", "1.2"),
    ("ShaderSMBuiltinsNV", "VK_NV_shader_sm_builtins shaderSMBuiltins"),
    ("ShaderViewportIndex", "shaderOutputViewportIndex"),
    ("ShaderViewportIndexLayerEXT", "shaderOutputViewportIndex shaderOutputLayer"),
    ("ShaderViewportMaskNV", "VK_NV_viewport_array2"),
    ("SignedZeroInfNanPreserve", "shaderSignedZeroInfNanPreserveFloat16|shaderSignedZeroInfNanPreserveFloat32|shaderSignedZeroInfNanPreserveFloat64"),
    ("SparseResidency", "shaderResourceResidency"),
    ("StencilExportEXT", "VK_EXT_shader_stencil_export"),
    ("StorageBuffer16BitAccess", "storageBuffer16BitAccess"),
    ("StorageBuffer8BitAccess", "storageBuffer8BitAccess"),
    ("StorageBufferArrayDynamicIndexing", "shaderStorageBufferArrayDynamicIndexing"),
    ("StorageBufferArrayNonUniformIndexing", "shaderStorageBufferArrayNonUniformIndexing"),
    ("StorageImageArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing"),
    ("StorageImageArrayNonUniformIndexing", "shaderStorageImageArrayNonUniformIndexing"),
    ("StorageImageExtendedFormats", ""),
    ("StorageImageMultisample", "shaderStorageImageMultisample"),
    ("StorageImageReadWithoutFormat", "shaderStorageImageReadWithoutFormat"),
    ("StorageImageWriteWithoutFormat", "shaderStorageImageWriteWithoutFormat"),
    ("StorageInputOutput16", "storageInputOutput16"),
    ("StoragePushConstant16", "storagePushConstant16"),
    ("StoragePushConstant8", "storagePushConstant8"),
    ("StorageTensorArrayDynamicIndexingARM", "VK_ARM_tensors shaderStorageTensorArrayDynamicIndexing"),
    ("StorageTensorArrayNonUniformIndexingARM", "VK_ARM_tensors shaderStorageTensorArrayNonUniformIndexing"),
    ("StorageTexelBufferArrayDynamicIndexing", "shaderStorageTexelBufferArrayDynamicIndexing"),
    ("StorageTexelBufferArrayNonUniformIndexing", "shaderStorageTexelBufferArrayNonUniformIndexing"),
    ("SubgroupBallotKHR", "VK_EXT_shader_subgroup_ballot"),
    ("SubgroupVoteKHR", "VK_EXT_shader_subgroup_vote"),
    ("TensorAddressingNV", "VK_NV_cooperative_matrix2 cooperativeMatrixTensorAddressing"),
    ("TensorsARM", "VK_ARM_tensors shaderTensorAccess"),
    ("Tessellation", "tessellationShader"),
    ("TessellationPointSize", "shaderTessellationAndGeometryPointSize"),
    ("TextureBlockMatch2QCOM", "VK_QCOM_image_processing2 textureBlockMatch2"),
    ("TextureBlockMatchQCOM", "VK_QCOM_image_processing textureBlockMatch"),
    ("TextureBoxFilterQCOM", "VK_QCOM_image_processing textureBoxFilter"),
    ("TextureSampleWeightedQCOM", "VK_QCOM_image_processing textureSampleWeighted"),
    ("TileImageColorReadAccessEXT", "VK_EXT_shader_tile_image shaderTileImageColorReadAccess"),
    ("TileImageDepthReadAccessEXT", "VK_EXT_shader_tile_image shaderTileImageDepthReadAccess"),
    ("TileImageStencilReadAccessEXT", "VK_EXT_shader_tile_image shaderTileImageStencilReadAccess"),
    ("TileShadingQCOM", "VK_QCOM_tile_shading tileShading"),
    ("TransformFeedback", "VK_EXT_transform_feedback transformFeedback"),
    ("UniformAndStorageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess"),
    ("UniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess"),
    ("UniformBufferArrayDynamicIndexing", "shaderUniformBufferArrayDynamicIndexing"),
    ("UniformBufferArrayNonUniformIndexing", "shaderUniformBufferArrayNonUniformIndexing"),
    ("UniformTexelBufferArrayDynamicIndexing", "shaderUniformTexelBufferArrayDynamicIndexing"),
    ("UniformTexelBufferArrayNonUniformIndexing", "shaderUniformTexelBufferArrayNonUniformIndexing"),
    ("UntypedPointersKHR", "VK_KHR_shader_untyped_pointers shaderUntypedPointers"),
    ("VariablePointers", "variablePointers"),
    ("VariablePointersStorageBuffer", "variablePointersStorageBuffer"),
    ("VulkanMemoryModel", "vulkanMemoryModel"),
    ("VulkanMemoryModelDeviceScope", "vulkanMemoryModelDeviceScope"),
    ("WorkgroupMemoryExplicitLayout16BitAccessKHR", "VK_KHR_workgroup_memory_explicit_layout workgroupMemoryExplicitLayout16BitAccess"),
    ("WorkgroupMemoryExplicitLayout8BitAccessKHR", "VK_KHR_workgroup_memory_explicit_layout workgroupMemoryExplicitLayout8BitAccess"),
    ("WorkgroupMemoryExplicitLayoutKHR", "VK_KHR_workgroup_memory_explicit_layout workgroupMemoryExplicitLayout"),
];

#[rustfmt::skip]
pub(super) const SPIRV_EXTENSIONS: &[(&str, &str)] = &[
    ("SPV_AMD_gcn_shader", "VK_AMD_gcn_shader"),
    ("SPV_AMD_gpu_shader_half_float", "VK_AMD_gpu_shader_half_float"),
    ("SPV_AMD_gpu_shader_int16", "VK_AMD_gpu_shader_int16"),
    ("SPV_AMD_shader_ballot", "VK_AMD_shader_ballot"),
    ("SPV_AMD_shader_early_and_late_fragment_tests", "VK_AMD_shader_early_and_late_fragment_tests shaderEarlyAndLateFragmentTests"),
    ("SPV_AMD_shader_explicit_vertex_parameter", "VK_AMD_shader_explicit_vertex_parameter"),
    ("SPV_AMD_shader_fragment_mask", "VK_AMD_shader_fragment_mask"),
    ("SPV_AMD_shader_image_load_store_lod", "VK_AMD_shader_image_load_store_lod"),
    ("SPV_AMD_shader_trinary_minmax", "VK_AMD_shader_trinary_minmax"),
    ("SPV_AMD_texture_gather_bias_lod", "VK_AMD_texture_gather_bias_lod"),
    ("SPV_ARM_core_builtins", "VK_ARM_shader_core_builtins"),
    ("SPV_ARM_graph", "VK_ARM_data_graph"),
    ("SPV_ARM_tensors", "VK_ARM_tensors"),
    ("SPV_EXT_demote_to_helper_invocation", "VK_EXT_shader_demote_to_helper_invocation"),
    ("SPV_EXT_descriptor_heap", "VK_EXT_descriptor_heap"),
    ("SPV_EXT_descriptor_indexing", "1.2"),
    ("SPV_EXT_float8", "VK_EXT_shader_float8"),
    ("SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization"),
    ("SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map"),
    ("SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock"),
    ("SPV_EXT_long_vector", "VK_EXT_shader_long_vector"),
    ("SPV_EXT_mesh_shader", "VK_EXT_mesh_shader"),
    ("SPV_EXT_opacity_micromap", "VK_EXT_opacity_micromap"),
    ("SPV_EXT_physical_storage_buffer", "1.2"),
    ("SPV_EXT_replicated_composites", "VK_EXT_shader_replicated_composites"),
    ("SPV_EXT_shader_64bit_indexing", "VK_EXT_shader_64bit_indexing"),
    ("SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"),
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"),
    ("SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64"),
    ("SPV_EXT_shader_invocation_reorder", "VK_EXT_ray_tracing_invocation_reorder"),
    ("SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"),
    ("SPV_EXT_shader_subgroup_partitioned", "VK_EXT_shader_subgroup_partitioned"),
    ("SPV_EXT_shader_tile_image", "VK_EXT_shader_tile_image"),
    ("SPV_EXT_shader_viewport_index_layer", "1.2"),
    ("SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string"),
    ("SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1"),
    ("SPV_GOOGLE_user_type", "VK_GOOGLE_user_type"),
    ("SPV_HUAWEI_cluster_culling_shader", "VK_HUAWEI_cluster_culling_shader"),
    ("SPV_HUAWEI_subpass_shading", "VK_HUAWEI_subpass_shading"),
    ("SPV_INTEL_shader_integer_functions2", "VK_INTEL_shader_integer_functions2"),
    ("SPV_KHR_16bit_storage", "VK_KHR_16bit_storage"),
    ("SPV_KHR_8bit_storage", "VK_KHR_8bit_storage"),
    ("SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16"),
    ("SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives"),
    ("SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix"),
    ("SPV_KHR_device_group", "VK_KHR_device_group"),
    ("SPV_KHR_expect_assume", "VK_KHR_shader_expect_assume"),
    ("SPV_KHR_float_controls", "VK_KHR_shader_float_controls"),
    ("SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2"),
    ("SPV_KHR_fma", "VK_KHR_shader_fma"),
    ("SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric"),
    ("SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate"),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product"),
    ("SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence shaderMaximalReconvergence"),
    ("SPV_KHR_multiview", "VK_KHR_multiview"),
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"),
    ("SPV_KHR_physical_storage_buffer", "1.2"),
    ("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage"),
    ("SPV_KHR_quad_control", "VK_KHR_shader_quad_control"),
    ("SPV_KHR_ray_cull_mask", "VK_KHR_ray_tracing_maintenance1"),
    ("SPV_KHR_ray_query", "VK_KHR_ray_query"),
    ("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"),
    ("SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch"),
    ("SPV_KHR_relaxed_extended_instruction", "VK_KHR_shader_relaxed_extended_instruction shaderRelaxedExtendedInstruction"),
    ("SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"),
    ("SPV_KHR_shader_clock", "VK_KHR_shader_clock"),
    ("SPV_KHR_shader_draw_parameters", "VK_KHR_shader_draw_parameters"),
    ("SPV_KHR_storage_buffer_storage_class", "VK_KHR_storage_buffer_storage_class"),
    ("SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate"),
    ("SPV_KHR_subgroup_uniform_control_flow", "VK_KHR_shader_subgroup_uniform_control_flow shaderSubgroupUniformControlFlow"),
    ("SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"),
    ("SPV_KHR_terminate_invocation", "shaderTerminateInvocation"),
    ("SPV_KHR_untyped_pointers", "VK_KHR_shader_untyped_pointers"),
    ("SPV_KHR_variable_pointers", "VK_KHR_variable_pointers"),
    ("SPV_KHR_vulkan_memory_model", "VK_KHR_vulkan_memory_model"),
    ("SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"),
    ("SPV_NVX_multiview_per_view_attributes", "VK_NVX_multiview_per_view_attributes"),
    ("SPV_NV_cluster_acceleration_structure", "VK_NV_cluster_acceleration_structure"),
    ("SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives"),
    ("SPV_NV_cooperative_matrix", "VK_NV_cooperative_matrix"),
    ("SPV_NV_cooperative_matrix2", "VK_NV_cooperative_matrix2"),
    ("SPV_NV_cooperative_vector", "VK_NV_cooperative_vector"),
    ("SPV_NV_fragment_shader_barycentric", "VK_NV_fragment_shader_barycentric"),
    ("SPV_NV_geometry_shader_passthrough", "VK_NV_geometry_shader_passthrough"),
    ("SPV_NV_linear_swept_spheres", "VK_NV_ray_tracing_linear_swept_spheres"),
    ("SPV_NV_mesh_shader", "VK_NV_mesh_shader"),
    ("SPV_NV_push_constant_bank", "VK_NV_push_constant_bank"),
    ("SPV_NV_raw_access_chains", "VK_NV_raw_access_chains"),
    ("SPV_NV_ray_tracing", "VK_NV_ray_tracing"),
    ("SPV_NV_ray_tracing_motion_blur", "VK_NV_ray_tracing_motion_blur"),
    ("SPV_NV_sample_mask_override_coverage", "VK_NV_sample_mask_override_coverage"),
    ("SPV_NV_shader_atomic_fp16_vector", "VK_NV_shader_atomic_float16_vector"),
    ("SPV_NV_shader_image_footprint", "VK_NV_shader_image_footprint"),
    ("SPV_NV_shader_invocation_reorder", "VK_NV_ray_tracing_invocation_reorder"),
    ("SPV_NV_shader_sm_builtins", "VK_NV_shader_sm_builtins"),
    ("SPV_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned"),
    ("SPV_NV_shading_rate", "VK_NV_shading_rate_image"),
    ("SPV_NV_tensor_addressing", "VK_NV_cooperative_matrix2"),
    ("SPV_NV_viewport_array2", "VK_NV_viewport_array2"),
    ("SPV_QCOM_image_processing", "VK_QCOM_image_processing"),
    ("SPV_QCOM_image_processing2", "VK_QCOM_image_processing2"),
    ("SPV_QCOM_tile_shading", "VK_QCOM_tile_shading"),
];

/// The extensions that need something themselves.
#[rustfmt::skip]
pub(super) const DEPENDENCIES: &[(&str, &str)] = &[
    ("VK_AMDX_shader_enqueue", "1.4 VK_KHR_pipeline_library"),
    ("VK_AMD_shader_early_and_late_fragment_tests", "1.1"),
    ("VK_AMD_texture_gather_bias_lod", "1.1"),
    ("VK_ARM_data_graph", "1.4 VK_KHR_deferred_host_operations"),
    ("VK_ARM_shader_core_builtins", "1.1"),
    ("VK_ARM_tensors", "1.3"),
    ("VK_EXT_conservative_rasterization", "1.1"),
    ("VK_EXT_descriptor_buffer", "1.3"),
    ("VK_EXT_descriptor_heap", "1.4"),
    ("VK_EXT_fragment_density_map", "1.1"),
    ("VK_EXT_fragment_shader_interlock", "1.1"),
    ("VK_EXT_mesh_shader", "1.2"),
    ("VK_EXT_mutable_descriptor_type", "1.1"),
    ("VK_EXT_opacity_micromap", "1.3 VK_KHR_acceleration_structure"),
    ("VK_EXT_ray_tracing_invocation_reorder", "VK_KHR_ray_tracing_pipeline"),
    ("VK_EXT_shader_64bit_indexing", "1.1"),
    ("VK_EXT_shader_atomic_float", "1.1"),
    ("VK_EXT_shader_atomic_float2", "VK_EXT_shader_atomic_float"),
    ("VK_EXT_shader_demote_to_helper_invocation", "1.1"),
    ("VK_EXT_shader_float8", "1.1"),
    ("VK_EXT_shader_image_atomic_int64", "1.1"),
    ("VK_EXT_shader_long_vector", "1.2"),
    ("VK_EXT_shader_replicated_composites", "1.1"),
    ("VK_EXT_shader_subgroup_partitioned", "1.1"),
    ("VK_EXT_shader_tile_image", "1.3"),
    ("VK_EXT_transform_feedback", "1.1"),
    ("VK_HUAWEI_cluster_culling_shader", "1.1"),
    ("VK_HUAWEI_subpass_shading", "1.3"),
    ("VK_INTEL_shader_integer_functions2", "1.1"),
    ("VK_KHR_16bit_storage", "1.1"),
    ("VK_KHR_8bit_storage", "1.1"),
    ("VK_KHR_acceleration_structure", "1.2 VK_KHR_deferred_host_operations accelerationStructure bufferDeviceAddress"),
    ("VK_KHR_compute_shader_derivatives", "1.1"),
    ("VK_KHR_cooperative_matrix", "1.1"),
    ("VK_KHR_device_group", "1.1"),
    ("VK_KHR_fragment_shader_barycentric", "1.1"),
    ("VK_KHR_fragment_shading_rate", "1.2"),
    ("VK_KHR_multiview", "1.1"),
    ("VK_KHR_push_descriptor", "1.1"),
    ("VK_KHR_ray_query", "1.2 VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_tracing_maintenance1", "VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_tracing_pipeline", "1.2 VK_KHR_acceleration_structure"),
    ("VK_KHR_ray_tracing_position_fetch", "VK_KHR_acceleration_structure"),
    ("VK_KHR_shader_bfloat16", "1.1"),
    ("VK_KHR_shader_clock", "1.1"),
    ("VK_KHR_shader_expect_assume", "1.1"),
    ("VK_KHR_shader_float_controls", "1.1"),
    ("VK_KHR_shader_float_controls2", "1.2"),
    ("VK_KHR_shader_fma", "1.1"),
    ("VK_KHR_shader_integer_dot_product", "1.1"),
    ("VK_KHR_shader_maximal_reconvergence", "1.1"),
    ("VK_KHR_shader_quad_control", "1.2 VK_KHR_shader_maximal_reconvergence"),
    ("VK_KHR_shader_relaxed_extended_instruction", "1.1"),
    ("VK_KHR_shader_subgroup_rotate", "1.1"),
    ("VK_KHR_shader_subgroup_uniform_control_flow", "1.1"),
    ("VK_KHR_shader_untyped_pointers", "1.1"),
    ("VK_KHR_variable_pointers", "1.1"),
    ("VK_KHR_vulkan_memory_model", "1.1"),
    ("VK_KHR_workgroup_memory_explicit_layout", "1.1"),
    ("VK_NVX_multiview_per_view_attributes", "1.1"),
    ("VK_NV_cluster_acceleration_structure", "VK_KHR_acceleration_structure"),
    ("VK_NV_compute_shader_derivatives", "1.1"),
    ("VK_NV_cooperative_matrix", "1.1"),
    ("VK_NV_cooperative_matrix2", "VK_KHR_cooperative_matrix"),
    ("VK_NV_cooperative_vector", "1.1"),
    ("VK_NV_fragment_shader_barycentric", "1.1"),
    ("VK_NV_mesh_shader", "1.1"),
    ("VK_NV_raw_access_chains", "1.1"),
    ("VK_NV_ray_tracing", "1.1"),
    ("VK_NV_ray_tracing_invocation_reorder", "VK_KHR_ray_tracing_pipeline"),
    ("VK_NV_ray_tracing_linear_swept_spheres", "VK_KHR_ray_tracing_pipeline"),
    ("VK_NV_ray_tracing_motion_blur", "VK_KHR_ray_tracing_pipeline"),
    ("VK_NV_shader_atomic_float16_vector", "1.1"),
    ("VK_NV_shader_image_footprint", "1.1"),
    ("VK_NV_shader_sm_builtins", "1.1"),
    ("VK_NV_shader_subgroup_partitioned", "1.1"),
    ("VK_NV_shading_rate_image", "1.1"),
    ("VK_QCOM_image_processing", "1.3"),
    ("VK_QCOM_image_processing2", "VK_QCOM_image_processing"),
    ("VK_QCOM_tile_properties", "1.1"),
    ("VK_QCOM_tile_shading", "VK_QCOM_tile_properties"),
];

/// What is not needed from this minor version of Vulkan on.
#[rustfmt::skip]
pub(super) const CORE_SINCE: &[(&str, u8)] = &[
    ("VK_EXT_shader_demote_to_helper_invocation", 3),
    ("VK_KHR_16bit_storage", 1),
    ("VK_KHR_8bit_storage", 2),
    ("VK_KHR_device_group", 1),
    ("VK_KHR_multiview", 1),
    ("VK_KHR_shader_draw_parameters", 1),
    ("VK_KHR_shader_float_controls", 2),
    ("VK_KHR_shader_integer_dot_product", 3),
    ("VK_KHR_shader_non_semantic_info", 3),
    ("VK_KHR_storage_buffer_storage_class", 1),
    ("VK_KHR_variable_pointers", 1),
    ("VK_KHR_vulkan_memory_model", 2),
    ("shaderStorageImageReadWithoutFormat", 3),
    ("shaderStorageImageWriteWithoutFormat", 3),
];

/// In the order of their bits.
pub(super) const SUBGROUP_OPERATIONS: &[&str] = &[
    "VK_SUBGROUP_FEATURE_BASIC_BIT",
    "VK_SUBGROUP_FEATURE_VOTE_BIT",
    "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
    "VK_SUBGROUP_FEATURE_BALLOT_BIT",
    "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
    "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
    "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
    "VK_SUBGROUP_FEATURE_QUAD_BIT",
    "VK_SUBGROUP_FEATURE_PARTITIONED_BIT_EXT",
];

pub(super) const SUBGROUP_PROPERTIES: i32 = 1000094000;
pub(super) const FLOAT_CONTROLS_PROPERTIES: i32 = 1000197000;

/// Each struct's `sType`, the version or extension that brings it, and its members in order.
#[rustfmt::skip]
pub(super) const STRUCTS: &[(i32, &str, &str)] = &[
    (1000059000, "1.0",
        "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend \
         geometryShader tessellationShader sampleRateShading dualSrcBlend logicOp \
         multiDrawIndirect drawIndirectFirstInstance depthClamp depthBiasClamp \
         fillModeNonSolid depthBounds wideLines largePoints alphaToOne multiViewport \
         samplerAnisotropy textureCompressionETC2 textureCompressionASTC_LDR \
         textureCompressionBC occlusionQueryPrecise pipelineStatisticsQuery \
         vertexPipelineStoresAndAtomics fragmentStoresAndAtomics \
         shaderTessellationAndGeometryPointSize shaderImageGatherExtended \
         shaderStorageImageExtendedFormats shaderStorageImageMultisample \
         shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat \
         shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing \
         shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing \
         shaderClipDistance shaderCullDistance shaderFloat64 shaderInt64 shaderInt16 \
         shaderResourceResidency shaderResourceMinLod sparseBinding sparseResidencyBuffer \
         sparseResidencyImage2D sparseResidencyImage3D sparseResidency2Samples \
         sparseResidency4Samples sparseResidency8Samples sparseResidency16Samples \
         sparseResidencyAliased variableMultisampleRate inheritedQueries"),
    (49, "1.2",
        "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 \
         storageInputOutput16 multiview multiviewGeometryShader multiviewTessellationShader \
         variablePointersStorageBuffer variablePointers protectedMemory \
         samplerYcbcrConversion shaderDrawParameters"),
    (51, "1.2",
        "samplerMirrorClampToEdge drawIndirectCount storageBuffer8BitAccess \
         uniformAndStorageBuffer8BitAccess storagePushConstant8 shaderBufferInt64Atomics \
         shaderSharedInt64Atomics shaderFloat16 shaderInt8 descriptorIndexing \
         shaderInputAttachmentArrayDynamicIndexing \
         shaderUniformTexelBufferArrayDynamicIndexing \
         shaderStorageTexelBufferArrayDynamicIndexing \
         shaderUniformBufferArrayNonUniformIndexing shaderSampledImageArrayNonUniformIndexing \
         shaderStorageBufferArrayNonUniformIndexing shaderStorageImageArrayNonUniformIndexing \
         shaderInputAttachmentArrayNonUniformIndexing \
         shaderUniformTexelBufferArrayNonUniformIndexing \
         shaderStorageTexelBufferArrayNonUniformIndexing \
         descriptorBindingUniformBufferUpdateAfterBind \
         descriptorBindingSampledImageUpdateAfterBind \
         descriptorBindingStorageImageUpdateAfterBind \
         descriptorBindingStorageBufferUpdateAfterBind \
         descriptorBindingUniformTexelBufferUpdateAfterBind \
         descriptorBindingStorageTexelBufferUpdateAfterBind \
         descriptorBindingUpdateUnusedWhilePending descriptorBindingPartiallyBound \
         descriptorBindingVariableDescriptorCount runtimeDescriptorArray samplerFilterMinmax \
         scalarBlockLayout imagelessFramebuffer uniformBufferStandardLayout \
         shaderSubgroupExtendedTypes separateDepthStencilLayouts hostQueryReset \
         timelineSemaphore bufferDeviceAddress bufferDeviceAddressCaptureReplay \
         bufferDeviceAddressMultiDevice vulkanMemoryModel vulkanMemoryModelDeviceScope \
         vulkanMemoryModelAvailabilityVisibilityChains shaderOutputViewportIndex \
         shaderOutputLayer subgroupBroadcastDynamicId"),
    (53, "1.3",
        "robustImageAccess inlineUniformBlock \
         descriptorBindingInlineUniformBlockUpdateAfterBind pipelineCreationCacheControl \
         privateData shaderDemoteToHelperInvocation shaderTerminateInvocation \
         subgroupSizeControl computeFullSubgroups synchronization2 textureCompressionASTC_HDR \
         shaderZeroInitializeWorkgroupMemory dynamicRendering shaderIntegerDotProduct \
         maintenance4"),
    (1000197000, "1.2",
        "denormBehaviorIndependence roundingModeIndependence \
         shaderSignedZeroInfNanPreserveFloat16 shaderSignedZeroInfNanPreserveFloat32 \
         shaderSignedZeroInfNanPreserveFloat64 shaderDenormPreserveFloat16 \
         shaderDenormPreserveFloat32 shaderDenormPreserveFloat64 \
         shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 \
         shaderDenormFlushToZeroFloat64 shaderRoundingModeRTEFloat16 \
         shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64 \
         shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 \
         shaderRoundingModeRTZFloat64"),
    (1000328000, "VK_EXT_mesh_shader",
        "taskShader meshShader multiviewMeshShader primitiveFragmentShadingRateMeshShader \
         meshShaderQueries"),
    (1000202000, "VK_NV_mesh_shader", "taskShader meshShader"),
    (1000150013, "VK_KHR_acceleration_structure",
        "accelerationStructure accelerationStructureCaptureReplay \
         accelerationStructureIndirectBuild accelerationStructureHostCommands \
         descriptorBindingAccelerationStructureUpdateAfterBind"),
    (1000316002, "VK_EXT_descriptor_buffer",
        "descriptorBuffer descriptorBufferCaptureReplay descriptorBufferImageLayoutIgnored \
         descriptorBufferPushDescriptors"),
    (1000351000, "VK_EXT_mutable_descriptor_type", "mutableDescriptorType"),
    (1000181000, "VK_KHR_shader_clock", "shaderSubgroupClock shaderDeviceClock"),
    (1000434000, "VK_KHR_shader_maximal_reconvergence", "shaderMaximalReconvergence"),
    (1000323000, "VK_KHR_shader_subgroup_uniform_control_flow",
        "shaderSubgroupUniformControlFlow"),
    (1000558000, "VK_KHR_shader_relaxed_extended_instruction",
        "shaderRelaxedExtendedInstruction"),
    (1000321000, "VK_AMD_shader_early_and_late_fragment_tests",
        "shaderEarlyAndLateFragmentTests"),
    (1000273000, "VK_EXT_shader_atomic_float2",
        "shaderBufferFloat16Atomics shaderBufferFloat16AtomicAdd \
         shaderBufferFloat16AtomicMinMax shaderBufferFloat32AtomicMinMax \
         shaderBufferFloat64AtomicMinMax shaderSharedFloat16Atomics \
         shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax \
         shaderSharedFloat32AtomicMinMax shaderSharedFloat64AtomicMinMax \
         shaderImageFloat32AtomicMinMax sparseImageFloat32AtomicMinMax"),
    (1000260000, "VK_EXT_shader_atomic_float",
        "shaderBufferFloat32Atomics shaderBufferFloat32AtomicAdd shaderBufferFloat64Atomics \
         shaderBufferFloat64AtomicAdd shaderSharedFloat32Atomics shaderSharedFloat32AtomicAdd \
         shaderSharedFloat64Atomics shaderSharedFloat64AtomicAdd shaderImageFloat32Atomics \
         shaderImageFloat32AtomicAdd sparseImageFloat32Atomics sparseImageFloat32AtomicAdd"),
    (1000563000, "VK_NV_shader_atomic_float16_vector", "shaderFloat16VectorAtomics"),
    (1000234000, "VK_EXT_shader_image_atomic_int64",
        "shaderImageInt64Atomics sparseImageInt64Atomics"),
    (1000201000, "VK_KHR_compute_shader_derivatives",
        "computeDerivativeGroupQuads computeDerivativeGroupLinear"),
    (1000204000, "VK_NV_shader_image_footprint", "imageFootprint"),
    (1000347000, "VK_KHR_ray_tracing_pipeline",
        "rayTracingPipeline rayTracingPipelineShaderGroupHandleCaptureReplay \
         rayTracingPipelineShaderGroupHandleCaptureReplayMixed \
         rayTracingPipelineTraceRaysIndirect rayTraversalPrimitiveCulling"),
    (1000348013, "VK_KHR_ray_query", "rayQuery"),
    (1000386000, "VK_KHR_ray_tracing_maintenance1",
        "rayTracingMaintenance1 rayTracingPipelineTraceRaysIndirect2"),
    (1000327001, "VK_NV_ray_tracing_motion_blur",
        "rayTracingMotionBlur rayTracingMotionBlurPipelineTraceRaysIndirect"),
    (1000028000, "VK_EXT_transform_feedback", "transformFeedback geometryStreams"),
    (1000218000, "VK_EXT_fragment_density_map",
        "fragmentDensityMap fragmentDensityMapDynamic fragmentDensityMapNonSubsampledImages"),
    (1000249000, "VK_NV_cooperative_matrix",
        "cooperativeMatrix cooperativeMatrixRobustBufferAccess"),
    (1000209000, "VK_INTEL_shader_integer_functions2", "shaderIntegerFunctions2"),
    (1000154000, "VK_NV_shader_sm_builtins", "shaderSMBuiltins"),
    (1000251000, "VK_EXT_fragment_shader_interlock",
        "fragmentShaderSampleInterlock fragmentShaderPixelInterlock \
         fragmentShaderShadingRateInterlock"),
    (1000226003, "VK_KHR_fragment_shading_rate",
        "pipelineFragmentShadingRate primitiveFragmentShadingRate \
         attachmentFragmentShadingRate"),
    (1000336000, "VK_KHR_workgroup_memory_explicit_layout",
        "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayoutScalarBlockLayout \
         workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayout16BitAccess"),
    (1000203000, "VK_KHR_fragment_shader_barycentric", "fragmentShaderBarycentric"),
    (1000440000, "VK_QCOM_image_processing",
        "textureSampleWeighted textureBoxFilter textureBlockMatch"),
    (1000518000, "VK_QCOM_image_processing2", "textureBlockMatch2"),
    (1000497000, "VK_ARM_shader_core_builtins", "shaderCoreBuiltins"),
    (1000481000, "VK_KHR_ray_tracing_position_fetch", "rayTracingPositionFetch"),
    (1000395000, "VK_EXT_shader_tile_image",
        "shaderTileImageColorReadAccess shaderTileImageDepthReadAccess \
         shaderTileImageStencilReadAccess"),
    (1000506000, "VK_KHR_cooperative_matrix",
        "cooperativeMatrix cooperativeMatrixRobustBufferAccess"),
    (1000134000, "VK_AMDX_shader_enqueue", "shaderEnqueue shaderMeshEnqueue"),
    (1000416000, "VK_KHR_shader_subgroup_rotate",
        "shaderSubgroupRotate shaderSubgroupRotateClustered"),
    (1000544000, "VK_KHR_shader_expect_assume", "shaderExpectAssume"),
    (1000528000, "VK_KHR_shader_float_controls2", "shaderFloatControls2"),
    (1000235000, "VK_KHR_shader_quad_control", "shaderQuadControl"),
    (1000141000, "VK_KHR_shader_bfloat16",
        "shaderBFloat16Type shaderBFloat16DotProduct shaderBFloat16CooperativeMatrix"),
    (1000555000, "VK_NV_raw_access_chains", "shaderRawAccessChains"),
    (1000564000, "VK_EXT_shader_replicated_composites", "shaderReplicatedComposites"),
    (1000593000, "VK_NV_cooperative_matrix2",
        "cooperativeMatrixWorkgroupScope cooperativeMatrixFlexibleDimensions \
         cooperativeMatrixReductions cooperativeMatrixConversions \
         cooperativeMatrixPerElementOperations cooperativeMatrixTensorAddressing \
         cooperativeMatrixBlockLoads"),
    (1000429008, "VK_NV_ray_tracing_linear_swept_spheres", "spheres linearSweptSpheres"),
    (1000569000, "VK_NV_cluster_acceleration_structure", "clusterAccelerationStructure"),
    (1000491000, "VK_NV_cooperative_vector", "cooperativeVector cooperativeVectorTraining"),
    (1000580001, "VK_NV_push_constant_bank", "pushConstantBank"),
    (1000309000, "VK_QCOM_tile_shading",
        "tileShading tileShadingFragmentStage tileShadingColorAttachments \
         tileShadingDepthAttachments tileShadingStencilAttachments \
         tileShadingInputAttachments tileShadingSampledAttachments tileShadingPerTileDraw \
         tileShadingPerTileDispatch tileShadingDispatchTile tileShadingApron \
         tileShadingAnisotropicApron tileShadingAtomicOps tileShadingImageProcessing"),
    (1000460009, "VK_ARM_tensors",
        "tensorNonPacked shaderTensorAccess shaderStorageTensorArrayDynamicIndexing \
         shaderStorageTensorArrayNonUniformIndexing \
         descriptorBindingStorageTensorUpdateAfterBind tensors"),
    (1000567000, "VK_EXT_shader_float8", "shaderFloat8 shaderFloat8CooperativeMatrix"),
    (1000507006, "VK_ARM_data_graph",
        "dataGraph dataGraphUpdateAfterBind dataGraphSpecializationConstants \
         dataGraphDescriptorBuffer dataGraphShaderModule"),
    (1000387000, "VK_KHR_shader_untyped_pointers", "shaderUntypedPointers"),
    (1000579000, "VK_KHR_shader_fma", "shaderFmaFloat16 shaderFmaFloat32 shaderFmaFloat64"),
    (1000627000, "VK_EXT_shader_64bit_indexing", "shader64BitIndexing"),
    (1000635000, "VK_EXT_shader_long_vector", "longVector"),
    (1000135009, "VK_EXT_descriptor_heap", "descriptorHeap descriptorHeapCaptureReplay"),
];
