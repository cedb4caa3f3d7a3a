package pywekaps.core.model;

import java.util.Arrays;
import pywekaps.core.table.Header;
import pywekaps.core.table.KnownLabels;
import pywekaps.core.table.Table;

/** Each link is told what those before it decided. A score is the mean over the chains. */
final class Chains implements Combiner {
  private final WekaMember[] links;
  private final int[][] parents;
  private final String[] names;

  /** Each link's header and then the rows' own: Weka's form of a new one is dear. */
  private volatile Header[] lastHeaders;

  Chains(Fields[] stored, int labelCount) {
    links = Arrays.stream(stored).map(WekaMember::new).toArray(WekaMember[]::new);
    parents = Arrays.stream(stored).map(link -> link.ints("parents")).toArray(int[][]::new);
    names = new String[labelCount];
    Arrays.setAll(names, label -> "label" + label);
  }

  @Override
  public Scores combine(Table row) throws Exception {
    byte[] decided = new byte[names.length];
    KnownLabels known = new KnownLabels(names, decided);
    Header[] headers = headers(known, row.header);
    double[] sums = new double[names.length];
    for (int i = 0; i < links.length; i++) {
      Table extended = known.before(row, parents[i], headers[i]);
      double[] shares = links[i].trained.reader(extended).distribution(0);
      double[] own = new double[names.length];
      for (int c = 0; c < shares.length; c++) {
        links[i].addVote(own, c, shares[c]);
      }
      int label = links[i].labels[0];
      sums[label] += own[label];
      decided[label] = (byte) (own[label] > 0.5 ? 1 : 0);
    }
    Arrays.setAll(sums, label -> sums[label] / (links.length / names.length));
    return new Scores(sums);
  }

  private Header[] headers(KnownLabels known, Header features) {
    Header[] headers = lastHeaders;
    if (headers == null || !headers[links.length].sameColumns(features)) {
      headers = new Header[links.length + 1];
      Arrays.setAll(headers, i -> i < links.length ? known.before(features, parents[i]) : features);
      lastHeaders = headers;
    }
    return headers;
  }
}
