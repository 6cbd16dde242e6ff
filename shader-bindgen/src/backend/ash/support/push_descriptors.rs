impl<P> Pipeline<P> {
    /// Records the push of descriptors.
    ///
    /// # Safety
    ///
    /// As `vkCmdPushDescriptorSetKHR`.
    pub unsafe fn push_set<S: SetType<Home = Pushed>>(
        &self,
        loader: &::ash::khr::push_descriptor::Device,
        commands: vk::CommandBuffer,
        writes: &[Write<'_, S>],
    ) where
        P: HasSet<S>,
    {
        let updates = writes.iter().map(|write| write.to_handle(vk::DescriptorSet::null()));
        with_vk_writes(updates, |all| unsafe {
            loader.cmd_push_descriptor_set(
                commands,
                self.bind_point,
                self.layout,
                S::INFO.index,
                all,
            );
        });
    }
}
