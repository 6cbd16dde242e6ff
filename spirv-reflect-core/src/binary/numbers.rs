//! The opcodes and decorations that we read, as plain numbers.
//!
//! Matching on numbers lets unknown values fall through, which the `spirv` enums cannot hold.

macro_rules! numbers {
    ($module:ident: $source:ident as $width:ty; $($name:ident)*) => {
        #[allow(non_upper_case_globals, reason = "spelled as in the specification")]
        pub(crate) mod $module {
            $(pub const $name: $width = spirv::$source::$name as $width;)*
        }
    };
}

numbers! {
    op: Op as u16;
    Undef Source ModuleProcessed Name MemberName Extension ExtInstImport ExtInst EntryPoint
    ExecutionMode ExecutionModeId Capability TypeVoid TypeBool TypeInt TypeFloat TypeVector
    TypeMatrix TypeImage TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct
    TypeOpaque TypePointer TypeFunction TypeEvent TypePipe TypeForwardPointer TypePipeStorage
    TypeNamedBarrier TypeTensorARM TypeUntypedPointerKHR TypeBufferEXT TypeVectorIdEXT
    TypeAccelerationStructureKHR ConstantTrue ConstantFalse Constant ConstantComposite
    ConstantNull SpecConstantTrue SpecConstantFalse SpecConstant SpecConstantComposite
    SpecConstantOp ConstantCompositeReplicateEXT SpecConstantCompositeReplicateEXT Function
    FunctionEnd FunctionCall Variable UntypedVariableKHR ImageTexelPointer Load Store CopyMemory
    CopyMemorySized AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain
    ArrayLength UntypedAccessChainKHR UntypedInBoundsAccessChainKHR BufferPointerEXT Decorate
    MemberDecorate DecorationGroup GroupDecorate GroupMemberDecorate DecorateId DecorateString
    MemberDecorateString MemberDecorateIdEXT CopyObject SampledImage ImageSampleDrefImplicitLod
    ImageSampleDrefExplicitLod ImageSampleProjDrefImplicitLod ImageSampleProjDrefExplicitLod
    ImageDrefGather ConvertPtrToU AtomicLoad AtomicStore AtomicExchange AtomicXor Phi ReturnValue
    PtrEqual PtrDiff ExtInstWithForwardRefsKHR Select Bitcast VectorShuffle CompositeExtract
    CompositeInsert ConvertFToU ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert
    QuantizeToF16 SNegate FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod
    LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot IEqual INotEqual UGreaterThan
    SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual
    SLessThanEqual ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor
    BitwiseAnd Not
    EnqueueKernel GetKernelPreferredWorkGroupSizeMultiple GetKernelLocalSizeForSubgroupCount
    GetKernelMaxNumSubgroups CooperativeMatrixReduceNV CooperativeMatrixLoadTensorNV
    CooperativeMatrixPerElementOpNV TaskSequenceCreateALTERA
    FunctionParameter CompositeConstruct CopyLogical Image ImageSampleImplicitLod ImageGather
    ImageQueryLod ImageSparseSampleImplicitLod ImageSparseSampleDrefImplicitLod
    ImageSparseSampleDrefExplicitLod ImageSparseSampleProjDrefImplicitLod
    ImageSparseSampleProjDrefExplicitLod ImageSparseGather ImageSparseDrefGather
    ImageSampleFootprintNV ImageSampleWeightedQCOM ImageBlockMatchSADQCOM
    ImageBlockMatchWindowSSDQCOM ImageBlockMatchGatherSADQCOM
}

numbers! {
    decoration: Decoration as u32;
    SpecId Block BufferBlock RowMajor ArrayStride MatrixStride BuiltIn NoPerspective Flat
    Patch Centroid Sample Invariant NonWritable NonReadable Location Component Index Binding
    DescriptorSet Offset InputAttachmentIndex WeightTextureQCOM BlockMatchTextureQCOM
    PerPrimitiveEXT PerTaskNV PerVertexKHR CounterBuffer UserSemantic UserTypeGOOGLE
    ArrayStrideIdEXT OffsetIdEXT
}

/// All that follow come from extensions.
pub(crate) const LAST_CORE_OPCODE: u16 = op::PtrDiff;
