package dev.spar.runtime.interpret;

import org.jspecify.annotations.Nullable;

/** A cell with macros, which is compiled again whenever they give it another text. */
final class MacroStatement implements Statement {
  private record Expansion(String text, Statement statement) {}

  private final Program program;
  private final int index;
  private @Nullable Expansion latest;

  MacroStatement(Program program, int index) {
    this.program = program;
    this.index = index;
  }

  @Override
  public int run(Activation activation) {
    String text = Statements.expanded(activation, index);
    Expansion expansion = latest;
    if (expansion == null || !expansion.text.equals(text)) {
      expansion = new Expansion(text, new Statements(program, index, text).statement());
      latest = expansion;
    }
    return expansion.statement.run(activation);
  }
}
