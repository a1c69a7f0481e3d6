use clap::Args;
#[derive(Args)]
pub struct Submit {}
impl Submit {
    pub fn execute(self) -> crate::Result<String> {
        Ok(String::new())
    }
}
