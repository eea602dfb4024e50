package dev.spar.ide.edit;

import dev.spar.api.Reference;
import dev.spar.parser.Address;
import dev.spar.parser.Cell;
import dev.spar.parser.Lexer;
import dev.spar.parser.Token;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** What could be typed at the caret: functions, their options, fields, variables and paths. */
public final class Completion {
  public enum Kind {
    FIELD,
    VARIABLE,
    FUNCTION,
    OPTION,
    PATH
  }

  /** Accepting it replaces the text from {@code start} to the caret. */
  public record Proposal(
      Kind kind, String label, int start, String text, String doc, List<Reference.Form> forms) {}

  /** The names that running the script has shown to exist. */
  public interface Known {
    /** The fields of the value in a cell or variable, or of what a path of its fields refers to. */
    List<String> fields(String holder, List<String> path);

    /** Where relative paths start. */
    Path home();

    Collection<String> variables();
  }

  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern TAKES_A_PATH = Pattern.compile("(T|file|call|directory)(@\\w*)?");

  private final Reference reference;
  private final Sheet sheet;
  private final List<Token> tokens;
  private final int caret;
  private final boolean inCode;

  public Completion(Reference reference, Sheet sheet, Address cell, int caret) {
    this.reference = reference;
    this.sheet = sheet;
    this.caret = Math.min(caret, sheet.text(cell).length());
    int start = sheet.codeStart(cell);
    inCode = sheet.kind(cell).isCode() && sheet.kind(cell) != Cell.Kind.SQL && this.caret >= start;
    tokens = inCode ? Lexer.tokens(sheet.text(cell).substring(0, this.caret), start) : List.of();
  }

  private String textAt(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index).text() : "";
  }

  private boolean is(int index, Token.Kind kind) {
    return index >= 0 && tokens.get(index).kind() == kind;
  }

  /** The part of a word that stands before the caret. */
  private String prefix() {
    int last = tokens.size() - 1;
    return is(last, Token.Kind.WORD) && tokens.get(last).span().end() == caret ? textAt(last) : "";
  }

  /** Whether enough is typed that proposals would help without being asked for. */
  public boolean isInviting() {
    return isInPath()
        || prefix().length() > 1
        || textAt(tokens.size() - 1 - prefix().length()).equals(".");
  }

  /** Whether the caret is in the string that a function of files takes first. */
  private boolean isInPath() {
    int last = tokens.size() - 1;
    return is(last, Token.Kind.UNCLOSED)
        && textAt(last).startsWith("\"")
        && textAt(last - 1).equals("(")
        && TAKES_A_PATH.matcher(textAt(last - 2)).matches();
  }

  private List<Proposal> paths(Path home) {
    String typed = textAt(tokens.size() - 1).substring(1);
    String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
    String prefix = typed.substring(folder.length());
    int start = caret - prefix.length();
    try {
      return Folders.names(home.resolve(folder), prefix).stream()
          .map(name -> new Proposal(Kind.PATH, name, start, Folders.escaped(name), "", List.of()))
          .toList();
    } catch (InvalidPathException e) {
      return List.of();
    }
  }

  public List<Proposal> proposals(Known known) {
    if (isInPath()) {
      return paths(known.home());
    }
    String prefix = prefix();
    int before = tokens.size() - (prefix.isEmpty() ? 1 : 2);
    if (!inCode || is(before, Token.Kind.UNCLOSED) || is(before, Token.Kind.NUMBER)) {
      return List.of();
    }
    if (prefix.indexOf('@') >= 0) {
      return options(prefix);
    }
    boolean afterDot = is(before, Token.Kind.DOT);
    Set<String> fields =
        new LinkedHashSet<>(afterDot ? fieldsOfReference(before, known) : List.of());
    if (afterDot && fields.isEmpty()) {
      fields.addAll(known.fields(holderOfChain(before), List.of()));
    }
    Set<String> variables = new TreeSet<>();
    if (!afterDot || textAt(before - 1).equals("~")) {
      openCalls().forEach(open -> fields.addAll(known.fields(holderOfChain(open), List.of())));
    }
    if (!afterDot) {
      variables.addAll(known.variables());
      sheet.grid().parameters().forEach(parameter -> variables.add(parameter.name()));
    }
    List<Proposal> proposals = new ArrayList<>();
    addNames(proposals, Kind.FIELD, fields, prefix);
    addNames(proposals, Kind.VARIABLE, variables, prefix);
    for (String name : reference.complete(prefix, afterDot)) {
      proposals.add(
          new Proposal(
              Kind.FUNCTION, name, caret - prefix.length(), name, "", forms(name, afterDot)));
    }
    // Names are case-sensitive, so "sel" more likely starts select than SellerId.
    proposals.sort(Comparator.comparing(proposal -> !proposal.label().startsWith(prefix)));
    return proposals;
  }

  private void addNames(List<Proposal> proposals, Kind kind, Set<String> names, String prefix) {
    for (String name : names) {
      if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
        Address address = Address.parse(name);
        boolean plain =
            PLAIN_NAME.matcher(name).matches()
                && (address == null || !sheet.grid().contains(address));
        String text = plain ? name : "'" + name.replace("\\", "\\\\").replace("'", "\\'") + "'";
        String doc = kind == Kind.FIELD ? "A field." : "A variable.";
        proposals.add(new Proposal(kind, name, caret - prefix.length(), text, doc, List.of()));
      }
    }
  }

  private List<Proposal> options(String word) {
    int at = word.indexOf('@');
    return reference.options(word.substring(0, at)).stream()
        .filter(option -> word.indexOf(option.letter(), at + 1) < 0)
        .map(
            option ->
                new Proposal(
                    Kind.OPTION,
                    "@" + option.letter(),
                    caret,
                    String.valueOf(option.letter()),
                    option.doc(),
                    List.of()))
        .toList();
  }

  private List<Reference.Form> forms(String name, boolean afterDot) {
    return reference.forms(name).stream().filter(form -> form.followsDot() == afterDot).toList();
  }

  /** The forms of the innermost call that the caret is in; those that its options choose first. */
  public List<Reference.Form> enclosingForms() {
    for (int open : openCalls()) {
      String[] word =
          is(open - 1, Token.Kind.WORD) ? textAt(open - 1).split("@", 2) : new String[] {"?"};
      String options = word.length > 1 ? word[1] : "";
      List<Reference.Form> forms =
          forms(word[0], is(open - 2, Token.Kind.DOT)).stream()
              .filter(form -> form.when().chars().allMatch(letter -> options.indexOf(letter) >= 0))
              .sorted(Comparator.comparingInt(form -> -form.when().length()))
              .toList();
      if (!forms.isEmpty()) {
        return forms;
      }
    }
    return List.of();
  }

  /** The brackets that are open at the caret, innermost first. */
  private Deque<Integer> openCalls() {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (is(i, Token.Kind.OPEN)) {
        open.push(i);
      } else if (is(i, Token.Kind.CLOSE)) {
        open.poll();
      }
    }
    return open;
  }

  /**
   * The fields of the record that the names before a dot refer to, as in {@code customer.region.}
   * after a {@code switch}: one that has run, or one earlier in this cell.
   */
  private List<String> fieldsOfReference(int dot, Known known) {
    List<String> path = new ArrayList<>();
    for (int i = dot; is(i, Token.Kind.DOT) && is(i - 1, Token.Kind.WORD); i -= 2) {
      path.add(0, textAt(i - 1));
    }
    if (!path.isEmpty()
        && (path.get(0).equals("~") || !known.fields(path.get(0), List.of()).isEmpty())) {
      path.remove(0);
    }
    if (path.isEmpty()) {
      return List.of();
    }
    for (int i = dot - 1; i >= 0; i--) {
      boolean startsSection = textAt(i - 1).equals(";") || textAt(i - 2).matches("switch(@\\w*)?");
      if (startsSection && textAt(i).equals(path.get(0)) && textAt(i + 1).equals(",")) {
        return known.fields(textAt(i + 2), path.subList(1, path.size()));
      }
    }
    List<String> holders = new ArrayList<>(List.of(holderOfChain(dot)));
    openCalls().forEach(open -> holders.add(holderOfChain(open)));
    return holders.stream()
        .map(holder -> known.fields(holder, path))
        .filter(fields -> !fields.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** The cell or variable that starts the chain of calls which ends before a token. */
  private String holderOfChain(int end) {
    int depth = 0;
    int first = end;
    for (int i = end - 1; i >= 0; i--) {
      boolean link = is(i, Token.Kind.WORD) || is(i, Token.Kind.DOT) || is(i, Token.Kind.CLOSE);
      if (depth == 0 && !link) {
        break;
      }
      depth += is(i, Token.Kind.CLOSE) ? 1 : is(i, Token.Kind.OPEN) ? -1 : 0;
      first = i;
    }
    return textAt(first);
  }
}
