//! `montecarlo completions` and `montecarlo man`

use super::console;
use super::failure::CliResult;
use clap::Command;
use clap_mangen::Man;
use std::io::Write;

pub fn completions(mut command: Command, shell: clap_complete::Shell) -> CliResult {
    // Into memory, since clap_complete panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "montecarlo", &mut script);
    Ok(console::print(|out| out.write_all(&script))?)
}

/// One page, with a section for each command, where clap_mangen would make a page for each.
pub fn man_page(command: Command) -> CliResult {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    console::print(|out| {
        let page = Man::new(command.clone());
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        write_after_help(&command, out)?;
        for subcommand in command.get_subcommands() {
            let page = Man::new(subcommand.clone());
            let mut body = Vec::new();
            page.render_description_section(&mut body)?;
            page.render_synopsis_section(&mut body)?;
            page.render_options_section(&mut body)?;
            writeln!(out, ".SH \"{}\"", subcommand.get_name().to_uppercase())?;
            out.write_all(String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ").as_bytes())?;
            write_after_help(subcommand, out)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_after_help(command: &Command, out: &mut impl Write) -> std::io::Result<()> {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(out, ".PP\n.nf\n{}\n.fi", text.replace('-', "\\-"))
}
