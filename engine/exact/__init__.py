"""The exact fit: maximum likelihood by Newton's method, and what can be inferred from it.

Six files tell the story, in this order:

    newton        the method, in one loop
    likelihood    the loss that it minimises
    fit           the whole of /fit, and `result`, its record
    inference     standard errors, intervals and p-values
    contrast      odds ratios

Each of the others answers one question, and can wait until it is asked.

What should the report say?
    conclusions   adds the tests and cautions to a fit
    comparisons   which two rows an odds ratio compares
    steps         per 1, or per 100?
    refits        a term's test, by fitting again without it
    surfaces      when a boundary says more than any odds ratio

Can it be trusted?
    cautions      five common faults
    checks        every check's figure, for /show view:checks
    splines       would a curve fit better?
    validation    cross-validation
    rivals        the last few fits side by side, for /show view:compare

What does it mean?
    crude         each column fitted alone, and `counted`, a category from its counts
    curves        p along one column
    marginal      average marginal effects

What if the data is awkward?
    basis         columns that are safe to compute with
    separation    is there a best fit at all?
    diagnosis     the level, cut or outlier behind a surprise
    penalties     L2, and Firth's
    quasi_newton  the walk down Firth's loss
    profiles      Firth's intervals

How is it made quick? None of these changes an answer.
    shortcut      ordinary data, with no precautions
    warm_start    from an answer that is already close
    head_start    hundreds of weights
"""
