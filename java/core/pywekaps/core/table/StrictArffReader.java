package pywekaps.core.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import pywekaps.core.runtime.Job;
import pywekaps.core.runtime.Parallel;
import pywekaps.core.runtime.UserError;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader;

/** Weka's ARFF reader, made to refuse what it would silently drop, and to say where and why. */
public final class StrictArffReader extends ArffLoader.ArffReader {
  private static final int MAX_COLUMNS = 1_000_000;

  // No initialisers: the superclass reads the header before they would run.
  private int line;
  private int tokensRead;
  private boolean inSparseRow;
  private boolean inData;

  private StrictArffReader(byte[] utf8) throws IOException {
    super(new InputStreamReader(new ByteArrayInputStream(utf8), StandardCharsets.UTF_8), 0, true);
  }

  /** The text must end in a newline: without one, Weka never returns from a cut header. */
  public static Job<Instances> read(byte[] utf8) {
    return new Job<>(
        () -> {
          try {
            return new StrictArffReader(utf8).rows();
          } catch (IOException | IllegalArgumentException fault) {
            throw new UserError(fault.getMessage());
          }
        });
  }

  private Instances rows() throws IOException, InterruptedException {
    inData = true;
    for (Instance row = readInstance(m_Data); row != null; row = readInstance(m_Data)) {
      Parallel.stopIfCancelled();
      if (inSparseRow) {
        requireStrings();
      }
      m_Data.add(row);
    }
    return m_Data;
  }

  /** Weka would give an omitted string the first text in the file. */
  private void requireStrings() throws IOException {
    for (int column : m_stringAttIndices) {
      if (Arrays.binarySearch(m_IndicesBuffer, 0, tokensRead - 1, column) < 0) {
        throw fault(
            "the sparse row leaves out the string column '" + m_Data.attribute(column).name()
                + "'. Give its text, or ?.");
      }
    }
  }

  @Override
  protected void getFirstToken() throws IOException {
    super.getFirstToken();
    line = m_Tokenizer.lineno();
    tokensRead = 1;
    inSparseRow = m_Tokenizer.ttype == '{';
  }

  @Override
  protected void getIndex() throws IOException {
    super.getIndex();
    if (m_Tokenizer.sval == null && m_Tokenizer.ttype != '}') {
      errorMessage("index number expected");
    }
    if (m_Tokenizer.ttype != '}' && tokensRead > m_Data.numAttributes()) {
      errorMessage("index out of bounds");
    }
  }

  @Override
  protected void getNextToken() throws IOException {
    super.getNextToken();
    tokensRead++;
  }

  @Override
  protected ArrayList<Attribute> parseAttribute(ArrayList<Attribute> attributes)
      throws IOException {
    if (attributes.size() >= MAX_COLUMNS) {
      throw fault("more than the limit of 1,000,000 columns. Select features first.");
    }
    ArrayList<Attribute> all = super.parseAttribute(attributes);
    Attribute last = all.get(all.size() - 1);
    all.set(all.size() - 1, last.isDate() ? new Dates.InUtc(last) : last);
    return all;
  }

  @Override
  protected double getInstanceWeight() throws IOException {
    int next = m_Tokenizer.nextToken();
    if (next == StreamTokenizer.TT_EOL || next == StreamTokenizer.TT_EOF) {
      return Double.NaN;
    }
    if (next != '{') {
      throw fault(
          "the row has more values than the " + m_Data.numAttributes() + " columns. Remove "
              + token() + ", or quote a value that holds a comma or a space.");
    }
    m_Tokenizer.nextToken();
    double weight;
    try {
      weight = Double.parseDouble(String.valueOf(m_Tokenizer.sval));
    } catch (NumberFormatException notANumber) {
      weight = Double.NaN;
    }
    if (!(weight >= 0) || Double.isInfinite(weight) || m_Tokenizer.nextToken() != '}') {
      throw fault("a row's weight must be a number of 0 or more in braces, such as {2}.");
    }
    return weight;
  }

  @Override
  protected void errorMessage(String problem) throws IOException {
    if (!inData) {
      throw fault(
          problem + ", found " + token() + ". A header is @relation NAME, an @attribute NAME TYPE"
              + " line for each column, then @data. Quote names that hold spaces.");
    }
    if (problem.startsWith("premature")) {
      throw fault(
          inSparseRow
              ? "the row ends too early. Close it with }."
              : "the row has " + tokensRead + " values for " + m_Data.numAttributes()
                  + " columns. Write ? for a missing value.");
    }
    if (problem.startsWith("ind")) {
      throw fault(
          problem + ", found " + token() + ". A sparse row lists INDEX VALUE pairs with"
              + " ascending indices from 0 to " + (m_Data.numAttributes() - 1) + ".");
    }
    if (problem.startsWith("end of line")) {
      throw fault("the row goes on after its weight. Remove " + token() + ".");
    }
    Attribute column =
        m_Data.attribute(inSparseRow ? m_IndicesBuffer[tokensRead - 2] : tokensRead - 1);
    String cure =
        column.isNominal()
            ? "is not among its declared values. Correct it, or add it to the @attribute line."
            : "is not a " + (column.isDate() ? "date like " + column.getDateFormat() : "number")
                + ". Correct it, or write ? for a missing value.";
    throw fault(token() + " in column '" + column.name() + "' " + cure);
  }

  private String token() {
    if (m_Tokenizer.ttype == StreamTokenizer.TT_EOL) {
      return "the end of the line";
    }
    if (m_Tokenizer.ttype == StreamTokenizer.TT_EOF) {
      return "the end of the file";
    }
    String text = m_Tokenizer.sval != null ? m_Tokenizer.sval : "" + (char) m_Tokenizer.ttype;
    return "'" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
  }

  private IOException fault(String message) {
    return new IOException("line " + line + ": " + message);
  }
}
