package dev.spar.cli;

import dev.spar.cli.io.Streams;
import dev.spar.ide.Console;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "console", description = "Opens the grid editor and debugger.")
final class ConsoleCommand implements Subcommand {
  @Mixin EngineOptions engine = new EngineOptions();

  @Parameters(paramLabel = "SCRIPT", description = "Scripts to open.")
  List<Path> scripts = new ArrayList<>();

  @Override
  public int run(Streams streams) {
    if (!Console.hasDisplay()) {
      streams.tell("spl: the console needs a screen, and a Java that can use one. Try spl repl.");
      return Main.FAILED;
    }
    try {
      Console.run(engine.open(streams), scripts);
      return Main.OK;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Main.FAILED;
    }
  }
}
