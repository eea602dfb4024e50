package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.SplScriptEngineFactory;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The whole command line, with its help. Each subcommand is a {@link Subcommand}. */
@Command(
    name = "spl",
    description = "Runs SPL scripts and SQL over files and databases.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nspl COMMAND --help describes a command.",
    subcommands = {
      RunCommand.class,
      EvalCommand.class,
      SqlCommand.class,
      DescribeCommand.class,
      ExplainCommand.class,
      CheckCommand.class,
      ConvertCommand.class,
      HelpCommand.class,
      ReplCommand.class,
      ServeCommand.class,
      TokenCommand.class,
      ConsoleCommand.class,
      ClasspathCommand.class,
    })
final class Commands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = "--version",
      versionHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows Spar's version.")
  boolean version;

  private Commands() {}

  static int run(List<String> words, Streams streams) throws IOException {
    CommandLine line =
        new CommandLine(new Commands())
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false)
            .setOverwrittenOptionsAllowed(true);
    ParseResult parsed;
    try {
      parsed = line.parseArgs(words.toArray(String[]::new));
    } catch (ParameterException e) {
      throw new UsageException(describe(e));
    }
    ParseResult chosen = parsed.hasSubcommand() ? parsed.subcommand() : parsed;
    String usage = chosen.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
    if (parsed.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
      streams.out().write(usage.getBytes(UTF_8));
    } else if (parsed.isVersionHelpRequested() || chosen.isVersionHelpRequested()) {
      streams.print("Spar " + new SplScriptEngineFactory().getEngineVersion());
    } else if (chosen.commandSpec().userObject() instanceof Subcommand command) {
      return command.run(streams);
    } else {
      streams.tell(usage.stripTrailing());
      return Main.WRONG_USAGE;
    }
    return Main.OK;
  }

  private static String describe(ParameterException mistake) {
    StringWriter text = new StringWriter();
    PrintWriter lines = new PrintWriter(text);
    CommandLine line = mistake.getCommandLine();
    if (mistake instanceof UnmatchedArgumentException unmatched
        && line.getParent() == null
        && !unmatched.isUnknownOption()) {
      lines.println("there is no command " + unmatched.getUnmatched().get(0));
    } else {
      lines.println(mistake.getMessage());
    }
    UnmatchedArgumentException.printSuggestions(mistake, lines);
    lines.print("See " + line.getCommandSpec().qualifiedName() + " --help.");
    return text.toString();
  }
}
