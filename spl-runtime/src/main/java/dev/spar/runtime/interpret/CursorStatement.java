package dev.spar.runtime.interpret;

import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.CellRef;
import dev.spar.core.expr.Expr;
import dev.spar.core.stream.Channel;
import dev.spar.core.stream.Cursor;
import dev.spar.core.value.Values;
import dev.spar.parser.Cell;
import java.util.ArrayList;
import java.util.List;

/** {@code cursor cs} and the bare {@code cursor} blocks below it: several results from one pass. */
final class CursorStatement implements Statement {
  private record Block(int index, CellRef cell) {}

  private final Program program;
  private final Expr source;
  private final Location location;
  private final List<Block> blocks = new ArrayList<>();

  CursorStatement(Statements first) {
    program = first.program;
    source = first.expression();
    location = first.binding.location();
    int index = first.index;
    do {
      blocks.add(new Block(index, first.binding.cell(location, index)));
      index = Statements.blockBelow(program, index);
    } while (index >= 0 && isBareCursor(program.cell(index)));
  }

  private static boolean isBareCursor(Cell cell) {
    return cell.kind() == Cell.Kind.CURSOR && cell.text().substring(cell.bodyStart()).isBlank();
  }

  @Override
  public int run(Activation activation) {
    Object value = source.eval(activation.context);
    if (!(value instanceof Cursor cursor)) {
      throw SplException.typeMismatch(
          "the cursor statement needs a cursor, not " + Values.describe(value));
    }
    List<Channel> channels = new ArrayList<>();
    int end = 0;
    for (Block block : blocks) {
      channels.add(Channel.tapping(cursor, location, activation.context));
      block.cell.assign(activation.context, channels.get(channels.size() - 1));
      end = program.endOfBlock(block.index);
      int signal = activation.execute(block.index + 1, end);
      if (signal < 0) {
        return signal;
      }
    }
    Cursor.count(cursor.spend(location), location, activation.context);
    for (int i = 0; i < blocks.size(); i++) {
      blocks.get(i).cell.assign(activation.context, channels.get(i).result());
    }
    return program.nextCode(end);
  }
}
