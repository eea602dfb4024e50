package dev.spar.parser;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Refuses a tree so deep that the passes which recurse over it could run out of stack. A flat chain
 * such as {@code 1+1+1} is deep only as a tree, so its links count a quarter of a level.
 */
final class Depth {
  static final int LIMIT = 500;
  private static final int LINKS_PER_LEVEL = 4;

  private record Visit(Syntax node, int links) {}

  private final Deque<Visit> pending = new ArrayDeque<>();

  private Depth() {}

  static SyntaxException tooDeep(Span span) {
    return new SyntaxException(
        "the expression is too deep: the limit is "
            + LIMIT
            + " nested levels, or "
            + LIMIT * LINKS_PER_LEVEL
            + " operators in a row",
        span,
        "Compute parts of it in cells of their own.");
  }

  static void check(Cascade arguments) {
    for (Cascade.Section section : arguments.sections()) {
      for (Cascade.Item item : section.items()) {
        for (Syntax part : item.parts()) {
          check(part);
        }
      }
    }
  }

  static void check(Syntax root) {
    // Each level takes at least one character.
    if (root.span().end() - root.span().start() > LIMIT) {
      new Depth().walk(root);
    }
  }

  private void walk(Syntax root) {
    push(root, 0);
    while (!pending.isEmpty()) {
      Visit visit = pending.pop();
      pushChildren(visit.node(), visit.links());
    }
  }

  private void pushChildren(Syntax node, int links) {
    int below = links + LINKS_PER_LEVEL;
    if (node instanceof Syntax.Binary binary) {
      push(binary.left(), links + 1);
      push(binary.right(), below);
    } else if (node instanceof Syntax.Unary unary) {
      push(unary.operand(), below);
    } else if (node instanceof Syntax.Assignment assignment) {
      push(assignment.target(), below);
      push(assignment.value(), below);
    } else if (node instanceof Syntax.SequenceLiteral sequence) {
      push(sequence.members(), below);
    } else if (node instanceof Syntax.RecordLiteral record) {
      push(record.fields(), below);
    } else if (node instanceof Syntax.Call call) {
      push(call.arguments(), below);
    } else if (node instanceof Syntax.MemberCall call) {
      push(call.receiver(), below);
      push(call.arguments(), below);
    } else if (node instanceof Syntax.Dot dot) {
      push(dot.receiver(), below);
    } else if (node instanceof Syntax.Index index) {
      push(index.target(), below);
      push(index.positions(), below);
    } else if (node instanceof Syntax.Relative relative) {
      push(relative.target(), below);
      push(relative.offsets(), below);
    }
  }

  private void push(Cascade cascade, int links) {
    for (Cascade.Section section : cascade.sections()) {
      for (Cascade.Item item : section.items()) {
        for (Syntax part : item.parts()) {
          push(part, links);
        }
      }
    }
  }

  private void push(Syntax node, int links) {
    if (links > LIMIT * LINKS_PER_LEVEL) {
      throw tooDeep(node.span());
    }
    pending.push(new Visit(node, links));
  }
}
