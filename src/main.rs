fn main() -> std::process::ExitCode {
    lightrag_memory::run()
}
